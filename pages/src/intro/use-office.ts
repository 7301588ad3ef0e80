import { useEffect, useState } from "preact/hooks";
import type { Office } from "./Office.tsx";

const SUPPORTS_3D_QUERY =
  "(min-width: 1024px) and (min-height: 600px) and (prefers-reduced-motion: no-preference)";

type State = "loading" | "flat" | { Office: typeof Office; context: WebGL2RenderingContext };

/** Loads three.js only if it will be used. The fallback to the flat view is permanent. */
export function useOffice() {
  const [office, setOffice] = useState<State>("loading");
  const showFlatView = () => setOffice("flat");
  useEffect(() => {
    const mediaQuery = matchMedia(SUPPORTS_3D_QUERY);
    const context = mediaQuery.matches && document.createElement("canvas").getContext("webgl2");
    if (!context) return showFlatView();
    import("./Office.tsx").then(
      ({ Office }) => setOffice((state) => (state === "flat" ? state : { Office, context })),
      showFlatView,
    );
    mediaQuery.addEventListener("change", showFlatView);
    return () => mediaQuery.removeEventListener("change", showFlatView);
  }, []);
  return { office, showFlatView };
}
