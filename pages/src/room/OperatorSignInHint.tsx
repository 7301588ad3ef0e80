/** Shown to everyone, because a visitor must not learn whether a room belongs to a real tenant. */
export function OperatorSignInHint() {
  return (
    <p class="muted">
      If this is a run on a real tenant, <a href="/operator">sign in as an operator</a>.
    </p>
  );
}
