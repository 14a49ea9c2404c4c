// Version 1.17.0 ships no types. It is the last with no install script: see docs/library.md.
declare module 'onnxruntime-node' {
  import * as runtime from 'onnxruntime-common';
  export default runtime;
}
