"""The usual Python recipe: pypdf, 800/150 chunks, and Chroma with its default model, all-MiniLM-L6-v2.

Usage: recipe.py QUESTIONS PDF...   It prints one JSON object.
Needs: pip install pypdf chromadb langchain-text-splitters "tokenizers==0.22.*"
"""

import json
import logging
import os
import resource
import sys
import tempfile
import time

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
logging.getLogger("pypdf").setLevel(logging.ERROR)

import chromadb
from chromadb.utils.embedding_functions import ONNXMiniLM_L6_V2
from huggingface_hub import hf_hub_download
from langchain_text_splitters import RecursiveCharacterTextSplitter
from pypdf import PdfReader


def mini_lm(folder):
    """Chroma's own embedding function, given the weights from Hugging Face in place of its own download."""
    os.mkdir(f"{folder}/onnx")
    for name in ["onnx/model.onnx", "tokenizer.json"]:
        os.symlink(hf_hub_download("Xenova/all-MiniLM-L6-v2", name), f"{folder}/onnx/{os.path.basename(name)}")
    ONNXMiniLM_L6_V2.DOWNLOAD_PATH = folder
    ONNXMiniLM_L6_V2._download_model_if_not_exists = lambda self: None
    return ONNXMiniLM_L6_V2(preferred_providers=["CPUExecutionProvider"])


def read(paths):
    splitter = RecursiveCharacterTextSplitter(chunk_size=800, chunk_overlap=150)
    return [
        (chunk.encode("utf-8", "replace").decode(), {"doc": os.path.basename(path), "page": number})
        for path in paths
        for number, page in enumerate(PdfReader(path).pages, 1)
        for chunk in splitter.split_text(page.extract_text())
    ]


def hit_at_five(collection, questions):
    hits = []
    for line in questions:
        found = collection.query(query_texts=[line["question"]], n_results=30)["metadatas"][0]
        pages = list(dict.fromkeys((one["doc"], one["page"]) for one in found))[:5]
        hits.append(any((gold["doc"], gold["page"]) in pages for gold in line["gold"]))
    return sum(hits) / len(hits)


questions_file, *pdfs = sys.argv[1:]
with tempfile.TemporaryDirectory() as scratch:
    client = chromadb.PersistentClient(f"{scratch}/chroma", chromadb.Settings(anonymized_telemetry=False))
    library = client.create_collection("library", embedding_function=mini_lm(scratch))
    began, cpu_began = time.perf_counter(), time.process_time()
    chunks = read(pdfs)
    read_seconds = time.perf_counter() - began
    for start in range(0, len(chunks), 256):
        texts, places = zip(*chunks[start : start + 256])
        library.add(ids=[str(start + at) for at in range(len(texts))], documents=list(texts), metadatas=list(places))
    figures = {
        "chunks": len(chunks),
        "readSeconds": read_seconds,
        "seconds": time.perf_counter() - began,
        "cpuSeconds": time.process_time() - cpu_began,
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    }
    with open(questions_file, encoding="utf-8") as lines:
        figures["hit5"] = hit_at_five(library, [line for line in map(json.loads, lines) if line["gold"]])
    print(json.dumps(figures))
