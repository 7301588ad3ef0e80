import "../styles/tokens.css";
import "../styles/base.css";
import "../styles/controls.css";
import "../styles/surfaces.css";
import "./viewer.css";
import { render } from "preact";
import { installFocusRecovery } from "../ui/focus.ts";
import { restoreTheme } from "../ui/theme.ts";
import { Viewer } from "./Viewer.tsx";

const framed = window.parent !== window;
// An iframe may be denied access to `localStorage`.
if (!framed) restoreTheme();
installFocusRecovery();
render(<Viewer framed={framed} />, document.getElementById("app") as HTMLElement);
