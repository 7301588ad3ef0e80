import { requestJson } from "../client/http.ts";
import type { ScenarioCheck } from "../generated/engine.ts";
import { useAsyncTask } from "../ui/async-hooks.ts";
import { Button } from "../ui/Button.tsx";
import { useDraft } from "../ui/draft-hooks.ts";
import { FileDrop } from "../ui/FileDrop.tsx";
import { formatCount } from "../ui/format.ts";
import { InlineCodeText } from "../ui/InlineCodeText.tsx";
import { ErrorMessage, Loading } from "../ui/States.tsx";
import { ScenarioCard } from "./ScenarioCard.tsx";

export function ScenarioUpload() {
  const task = useAsyncTask();
  const [result, setResult] = useDraft<(ScenarioCheck & { name: string }) | null>("scenario file", null);
  const checkFile = (file: File) =>
    task.run(async () => {
      setResult({
        ...(await requestJson<ScenarioCheck>("/api/scenarios/check", { body: file })),
        name: file.name,
      });
    });
  return (
    <section class="stack" aria-labelledby="upload">
      <div class="row">
        <h2 id="upload">Play your own scenario</h2>
        {result && (
          <Button class="push-right" size="small" tone="quiet" onClick={() => setResult(null)}>
            Clear
          </Button>
        )}
      </div>
      <FileDrop
        label="Drop a scenario file, or choose one"
        hint="One TOML file. It is validated, and you can play it straight away."
        accept=".toml"
        onFile={checkFile}
      />
      {task.busy && <Loading label="Checking" />}
      <ErrorMessage error={task.error} />
      {result && result.mistakes.length > 0 && (
        <div class="panel panel-body">
          <p role="alert" class="label">
            {result.name} has {formatCount(result.mistakes.length, "error")}
          </p>
          <ul class="divided-list diagnostics" aria-label="Scenario errors">
            {result.mistakes.map(({ line, column, message }) => (
              <li key={`${line}:${column} ${message}`}>
                <span class="mono">
                  Line {line}, column {column}
                </span>
                <span>
                  <InlineCodeText text={message} />
                </span>
              </li>
            ))}
          </ul>
        </div>
      )}
      {result?.scenario && (
        <div class="cards">
          <ScenarioCard scenario={result.scenario} roomOptions={{ source: result.source }} />
        </div>
      )}
    </section>
  );
}
