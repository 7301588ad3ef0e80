import type { Refusal } from "../generated/engine.ts";

/** The API's error object. `message` and `recovery` are for programs, and `userMessage` is for a person. */
export type ErrorDetails = Refusal & { userMessage?: string | null };

export class RequestError extends Error implements ErrorDetails {
  readonly code: string;
  readonly recovery: string;
  readonly userMessage?: string | null;

  constructor({ code, message, recovery, userMessage }: ErrorDetails) {
    super(message);
    this.code = code;
    this.recovery = recovery;
    this.userMessage = userMessage;
  }
}

export const UNREACHABLE: ErrorDetails = {
  code: "unreachable",
  message: "The server did not answer.",
  recovery: "Check your connection and try again.",
};

export function throwUnreachable(): never {
  throw new RequestError(UNREACHABLE);
}

export function toErrorDetails(error: unknown): ErrorDetails {
  if (error instanceof RequestError) return error;
  const message = error instanceof Error ? error.message : String(error);
  return { code: "unexpected", message, recovery: "Reload the page and try again." };
}

/** The error of a failed `response`, which may come from a proxy and have no error object. */
export async function readErrorResponse(response: Response): Promise<RequestError> {
  const { status } = response;
  // A server that stops reading an oversized body may fail to deliver its error object.
  const fallback =
    status === 413
      ? { code: "too_large", message: "That file is too large.", recovery: "Choose a smaller one." }
      : {
          code: "unavailable",
          message: `The server returned an error (HTTP ${status}).`,
          recovery: "Try again.",
        };
  return new RequestError((await response.json().catch(() => null))?.error ?? fallback);
}

/** A `catch` callback that sets `userMessage` for one `code`, where the caller knows the specific cause. */
export const explainError =
  (code: string, userMessage: string) =>
  (error: unknown): never => {
    if (!(error instanceof RequestError) || error.code !== code) throw error;
    throw new RequestError({ code, message: error.message, recovery: error.recovery, userMessage });
  };
