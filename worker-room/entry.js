import { fetch, initSync } from "./pkg/index.js";
import wasm from "./pkg/index_bg.wasm";

initSync({ module: wasm });

export { Deployment, Room, Viewer } from "./pkg/index.js";
export default { fetch };
