// The settings to paste into Vigil, and the access code prompt.

import { AccessCodeForm } from "../ui/AccessCodeForm.tsx";
import { Button } from "../ui/Button.tsx";
import { CopyField } from "../ui/CopyField.tsx";
import { focusOnMount } from "../ui/Form.tsx";
import type { Credentials } from "./account.ts";

export function VigilSettings({ credentials, onClose }: { credentials: Credentials; onClose(): void }) {
  const settings = [
    `VSTRIKE_BASE_URL=${location.origin}`,
    `VSTRIKE_USERNAME=${credentials.username}`,
    `VSTRIKE_PASSWORD=${credentials.password}`,
  ].join("\n");
  const call = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: {
      name: "ui-killchain-replay",
      arguments: {
        networkId: "net-123",
        steps: [
          { node_id: "asset-001", timestamp: "2026-04-28T11:00:00Z" },
          { node_id: "asset-042", timestamp: "2026-04-28T11:05:00Z", technique: "T1021.002" },
        ],
      },
    },
  };
  const shell = [
    `TOKEN=$(curl -s ${location.origin}/mcp-login --json '${JSON.stringify(credentials)}' | jq -r .jsonwebtoken)`,
    `curl ${location.origin}/mcp -H "Authorization: Bearer $TOKEN" --json '${JSON.stringify(call)}'`,
  ].join("\n");
  return (
    <section ref={focusOnMount} class="viewer-card panel stack" aria-label="Connect Vigil" tabIndex={-1}>
      <div class="row">
        <h2>Connect Vigil</h2>
        <Button class="push-right" onClick={onClose}>
          Done
        </Button>
      </div>
      <p>
        This is your new account. Use it to sign in here, and put it in Vigil's environment or its VStrike
        settings. <strong>Save the password now: it cannot be recovered.</strong>
      </p>
      <CopyField label="Vigil settings" value={settings} />
      <details>
        <summary class="muted">Send a replay from a shell</summary>
        <CopyField label="Shell commands" value={shell} />
      </details>
    </section>
  );
}

export function AccessCodeCard({
  retry,
  onSubmit,
}: {
  retry: boolean;
  onSubmit(code: string): Promise<void>;
}) {
  return (
    <div class="viewer-card panel stack">
      <AccessCodeForm retry={retry} onSubmit={onSubmit} />
    </div>
  );
}
