"""Qdrant's own engine (qdrant-edge-py) behind the few REST routes that the library uses.

Usage: shim.py FOLDER API_KEY [OPENAPI_FILE]. It prints its port, and ends when its standard input closes.
With an OpenAPI file, a request that the specification does not allow is answered with 400.
"""

import json
import os
import re
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import qdrant_edge as edge
from jsonschema import Draft4Validator

folder, api_key, *spec_file = sys.argv[1:]
spec = json.load(open(spec_file[0], encoding="utf-8")) if spec_file else None
shards, indexed, lock = {}, {}, threading.Lock()
# As strict mode's max_query_limit would, and low enough that a small library needs several pages.
MAX_FACET_LIMIT = 10
DONE = {"operation_id": 0, "status": "completed"}


class Refusal(Exception):
    pass


def check(method, route, query, body):
    operation = spec["paths"][route][method.lower()]
    unknown = set(query) - {parameter["name"] for parameter in operation.get("parameters", [])}
    if unknown:
        raise Refusal(400, f"Unknown parameters {unknown}")
    if "requestBody" in operation:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        for error in Draft4Validator({**schema, "components": spec["components"]}).iter_errors(body):
            raise Refusal(400, f"Not in the specification: {error.message[:300]}")


def shard(name):
    if name not in shards:
        raise Refusal(404, f"Not found: Collection `{name}` doesn't exist!")
    return shards[name]


def vector(value):
    return edge.SparseVector(value["indices"], value["values"]) if isinstance(value, dict) else value


def condition(name, wanted):
    """Like Qdrant Cloud's strict mode, it refuses to filter on a field with no index."""
    def field(one):
        if one["key"] not in indexed[name]:
            raise Refusal(400, "Index required but not found")
        return edge.FieldCondition(one["key"], edge.MatchAny(one["match"]["any"]))

    return edge.Filter(**{clause: [field(one) for one in fields] for clause, fields in wanted.items()})


def create(name, body):
    if name in shards:
        raise Refusal(409, f"Collection `{name}` already exists!")
    dense = {
        key: edge.EdgeVectorParams(value["size"], getattr(edge.Distance, value["distance"]))
        for key, value in body.get("vectors", {}).items()
    }
    sparse = {key: edge.EdgeSparseVectorParams() for key in body.get("sparse_vectors", {})}
    os.mkdir(os.path.join(folder, name))
    shards[name] = edge.EdgeShard.create(os.path.join(folder, name), edge.EdgeConfig(dense, sparse))
    indexed[name] = {}
    return True


def drop(name, _body):
    if name not in shards:
        return False
    shards.pop(name).close()
    shutil.rmtree(os.path.join(folder, name))
    return True


def describe(name, _body):
    return {"points_count": shard(name).count(edge.CountRequest()), "payload_schema": indexed[name]}


def index(name, body):
    schema = getattr(edge.PayloadSchemaType, body["field_schema"].title())
    shard(name).update(edge.UpdateOperation.create_field_index(body["field_name"], schema))
    indexed[name][body["field_name"]] = {"data_type": body["field_schema"]}
    return DONE


def upsert(name, body):
    points = [
        edge.Point(point["id"], {key: vector(value) for key, value in point["vector"].items()}, point["payload"])
        for point in body["points"]
    ]
    shard(name).update(edge.UpdateOperation.upsert_points(points))
    return DONE


def delete(name, body):
    shard(name).update(edge.UpdateOperation.delete_points_by_filter(condition(name, body["filter"])))
    return DONE


def query(name, body):
    points = shard(name).query(
        edge.QueryRequest(
            query=edge.Query.Nearest(vector(body["query"]), using=body["using"]),
            filter=condition(name, body["filter"]),
            limit=body["limit"],
            with_payload=body.get("with_payload", False),
        )
    )
    return {"points": [{"id": str(one.id), "score": one.score, "payload": one.payload} for one in points]}


def facet(name, body):
    if body["limit"] > MAX_FACET_LIMIT:
        raise Refusal(400, f'Limit exceeded {body["limit"]} > {MAX_FACET_LIMIT} for "limit"')
    wanted = condition(name, body["filter"]) if "filter" in body else None
    response = shard(name).facet(edge.FacetRequest(body["key"], body["limit"], body["exact"], wanted))
    return {"hits": [{"value": hit.value, "count": hit.count} for hit in response.hits]}


ONE = "/collections/{collection_name}"
ROUTES = {
    ("GET", "/collections"): lambda _name, _body: {"collections": [{"name": name} for name in shards]},
    ("GET", f"{ONE}/exists"): lambda name, _body: {"exists": name in shards},
    ("GET", ONE): describe,
    ("PUT", ONE): create,
    ("DELETE", ONE): drop,
    ("PUT", f"{ONE}/index"): index,
    ("PUT", f"{ONE}/points"): upsert,
    ("POST", f"{ONE}/points/delete"): delete,
    ("POST", f"{ONE}/points/query"): query,
    ("POST", f"{ONE}/facet"): facet,
}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        if self.headers.get("api-key") != api_key:
            raise Refusal(401, "Must provide an API key or an Authorization bearer token")
        url = urlsplit(self.path)
        named = re.fullmatch(r"/collections/([^/]+)(.*)", url.path)
        route = ONE + named[2] if named else url.path
        if spec:
            check(self.command, route, dict(parse_qsl(url.query)), body)
        with lock:
            return ROUTES[self.command, route](named and named[1], body)

    def respond(self):
        try:
            status, reply = 200, {"status": "ok", "result": self.answer()}
        except Exception as error:
            status, message = error.args if isinstance(error, Refusal) else (500, repr(error))
            reply = {"status": {"error": message}}
        content = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_PUT = do_POST = do_DELETE = respond

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.server_port, flush=True)
sys.stdin.read()
os._exit(0)
