import { useRoom } from "../client/room.ts";
import { AsyncButton } from "../ui/AsyncButton.tsx";

const EXPORTS = {
  Markdown: { path: "/report", suffix: "report.md" },
  JSON: { path: "/report?format=json", suffix: "report.json" },
  "Signed record": { path: "/record", suffix: "record.json" },
};

export const getExportFileName = (scenario: string | undefined, roomId: string, kind: keyof typeof EXPORTS) =>
  `${scenario}-${roomId.slice(0, 8)}-${EXPORTS[kind].suffix}`;

export function ExportButton({ kind, size }: { kind: keyof typeof EXPORTS; size?: "small" }) {
  const { id, view, download } = useRoom();
  const name = getExportFileName(view.value.incident?.scenario, id, kind);
  return (
    <AsyncButton size={size} icon="download" action={() => download(EXPORTS[kind].path, name)}>
      {kind}
    </AsyncButton>
  );
}
