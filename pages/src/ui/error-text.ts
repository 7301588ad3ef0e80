import type { ErrorDetails } from "../client/errors.ts";

const CHECK_AND_RETRY = "Check the latest state, then try again.";
const CORRECT_AND_RETRY = "Correct it and try again.";

/** Replaces, by `code`, the parts of a server error that mention tokens, headers, routes or tool names. */
const USER_WORDING: Record<string, { message?: string; recovery?: string }> = {
  access_code_required: { message: "This site needs an access code.", recovery: "Try again and enter it." },
  already_decided: { recovery: "" },
  apply_in_progress: { recovery: "Try again when it has finished." },
  approval_closed: { recovery: "" },
  approval_declined: { message: "The incident commander declined this action.", recovery: "" },
  approval_expired: { recovery: "Request approval again." },
  bad_assertion: { recovery: "Try again with the enrolled passkey." },
  commander_needed: { recovery: "Choose an incident commander under “People and agents”." },
  idempotency_key_reused: { message: "This request conflicts with an earlier one.", recovery: "Try again." },
  internal: { recovery: CHECK_AND_RETRY },
  invalid_input: { recovery: CORRECT_AND_RETRY },
  invalid_scenario: { recovery: "Correct the file and upload it again." },
  needs_human_confirm: {
    message: "This action has no unused approval.",
    recovery: "Request approval first.",
  },
  not_author: { recovery: "" },
  not_configured: { recovery: "Ask whoever runs this site to check its settings." },
  not_found: { recovery: "Reload the page, or check the link." },
  not_observed: { recovery: CORRECT_AND_RETRY },
  not_started: { recovery: "Wait for the room owner to start the clock." },
  origin_forbidden: { recovery: "Open this site at its public address." },
  passkey_required: { recovery: "See “Passkey approvals” in the room's settings." },
  rate_limited: { message: "There have been too many requests." },
  stale_state: { message: "Something changed just now, so nothing was done.", recovery: CHECK_AND_RETRY },
  too_large: { recovery: "Try a smaller one." },
  unauthorized: {
    message: "Your sign-in or link is no longer valid.",
    recovery: "Sign in again, or ask for a new link.",
  },
  unknown_host: { recovery: CORRECT_AND_RETRY },
  unknown_observation: { recovery: CORRECT_AND_RETRY },
  vote_closed: { recovery: "" },
};

/** The wording of every error that the page shows. */
export function describeError({ code, message, recovery, userMessage }: ErrorDetails) {
  return userMessage ? { message: userMessage, recovery: "" } : { message, recovery, ...USER_WORDING[code] };
}

/** Names what `error` is about, for a place where that is not obvious. */
export function prefixError(prefix: string, error: ErrorDetails): ErrorDetails {
  const { message, recovery } = describeError(error);
  return { code: error.code, message, recovery, userMessage: `${prefix}: ${message} ${recovery}` };
}
