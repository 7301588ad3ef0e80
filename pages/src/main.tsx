import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/surfaces.css";
import { render } from "preact";
import { App } from "./App.tsx";
import { installFocusRecovery } from "./ui/focus.ts";
import { restoreTheme } from "./ui/theme.ts";

restoreTheme();
installFocusRecovery();
render(<App />, document.getElementById("app") as HTMLElement);
