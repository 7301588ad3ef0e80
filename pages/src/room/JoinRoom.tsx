import { useState } from "preact/hooks";
import { explainError } from "../client/errors.ts";
import { requestJson } from "../client/http.ts";
import type { LinkSecrets } from "../client/links.ts";
import { signWithPasskey } from "../client/passkey.ts";
import { loadUserName, type StoredRoom, storeSeat, storeUserName } from "../client/room-storage.ts";
import {
  type Pass,
  type Reclaim,
  RenameLengths,
  type SeatTokens,
  type SignInChallenge,
} from "../generated/engine.ts";
import { sessionToken, takeOperatorSeat } from "../operator/session.ts";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { useAsyncValue } from "../ui/async-hooks.ts";
import { Field, Form } from "../ui/Form.tsx";
import { Page } from "../ui/Page.tsx";
import { ErrorMessage, Loading } from "../ui/States.tsx";
import { OperatorSignInHint } from "./OperatorSignInHint.tsx";

const USED_RECOVERY_LINK =
  "This recovery link has already been used, or was replaced. Create a new one on the device that has your seat.";

interface Props {
  id: string;
  secrets: LinkSecrets;
  onJoin(seat: StoredRoom): void;
}

/** Shown when this browser has no seat in the room: join by invite, recovery link or passkey. */
export function JoinRoom({ id, secrets: { invite, recover, passkey }, onJoin }: Props) {
  const roomPath = `/api/rooms/${id}`;
  const reclaimSeat = async (body: Reclaim) =>
    onJoin(storeSeat(id, await requestJson<SeatTokens>(`${roomPath}/reclaim`, { body })));
  const signIn = async () => {
    const { challenge, credentialId } = await requestJson<SignInChallenge>(`${roomPath}/reclaim`);
    await reclaimSeat({ assertion: await signWithPasskey(challenge, credentialId) });
  };
  const takeSeat = async (name: string) => {
    storeUserName(name);
    onJoin(storeSeat(id, await requestJson<SeatTokens>(`${roomPath}/seats`, { body: { invite, name } })));
  };
  const joinAsSpectator = async () => {
    const { token } = await requestJson<Pass>(`${roomPath}/spectators`, { body: { invite } });
    onJoin(storeSeat(id, { personToken: token }));
  };

  // A real tenant's room has no invite: an operator's session gives a seat in it.
  const [triesOperatorSeat] = useState(
    () => !invite && !recover && passkey === undefined && sessionToken.peek() !== null,
  );
  const { error: operatorError } = useAsyncValue(
    async () => triesOperatorSeat && onJoin(await takeOperatorSeat(id)),
    [],
  );

  if (
    triesOperatorSeat &&
    !["not_found", "unauthorized", "not_configured"].includes(operatorError?.code ?? "")
  ) {
    return (
      <Page narrow>
        <h1 class="visually-hidden">Room</h1>
        {operatorError ? <ErrorMessage error={operatorError} /> : <Loading label="Opening the room" />}
      </Page>
    );
  }
  if (invite) {
    return (
      <Page narrow title="Join">
        <h1>You are invited to a drill</h1>
        <p class="muted">
          It is a simulation, and needs no account. A seat gives you one vote, which you share with any agent
          you bring.
        </p>
        <Form inline submitLabel="Take a seat" onSubmit={({ getText }) => takeSeat(getText("name"))}>
          <Field label="Your name">
            <input
              name="name"
              required
              maxLength={RenameLengths.name}
              autocomplete="nickname"
              defaultValue={loadUserName()}
              autofocus
            />
          </Field>
        </Form>
        <AsyncButton icon="eye" action={joinAsSpectator}>
          Watch as a spectator
        </AsyncButton>
      </Page>
    );
  }
  if (recover) {
    return (
      <Page narrow title="Recover">
        <h1>Move your seat to this device</h1>
        <p class="muted">This link works once. It signs out the seat's other devices and its agent.</p>
        <Form
          submitLabel="Move my seat here"
          onSubmit={() =>
            reclaimSeat({ recovery: recover }).catch(explainError("unauthorized", USED_RECOVERY_LINK))
          }
        />
      </Page>
    );
  }
  const isPasskeyLink = passkey !== undefined;
  return (
    <Page narrow title="Sign in">
      <h1>{isPasskeyLink ? "Approve from this device" : "This room needs an invite"}</h1>
      <p class="muted">
        {isPasskeyLink
          ? "Sign in with the passkey that this room is locked to. Your other device stays signed in."
          : "Ask its incident commander for the link. If that is you, open your recovery link, or use the room's passkey."}
      </p>
      <Form
        submitLabel="Sign in with the passkey"
        tone={isPasskeyLink ? "primary" : "plain"}
        onSubmit={signIn}
      />
      {!isPasskeyLink && <OperatorSignInHint />}
    </Page>
  );
}
