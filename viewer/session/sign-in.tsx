import { useEffect, useState } from "preact/hooks";
import type { ViewerSettings } from "../../src/adapters/api/viewer.js";
import { messageOf } from "../../src/core/errors.js";
import { isUnauthorized } from "./errors.js";
import { lastRefusal, lastWorkspace, signInAtProvider, signInWithToken } from "./signing.js";
import { viewerSettings } from "./wire.js";
import "./sign-in.css";

/** The whole page, for when there is no session. It loads the page anew once the person has signed in. */
export function SignIn() {
  const [settings, setSettings] = useState<ViewerSettings>();
  useEffect(() => void viewerSettings().then(setSettings), []);
  if (!settings) return null;
  return <main class="sign-in">{settings.mode === "team" ? <TeamForm {...settings} /> : <Locked />}</main>;
}

function Locked() {
  return (
    <>
      <h1>Rookery is locked</h1>
      <p>
        This browser lacks the token. Open the whole address that <code>rookery ui</code> printed in your
        terminal.
      </p>
    </>
  );
}

function TeamForm({ hasProvider }: ViewerSettings) {
  const [workspace, setWorkspace] = useState(lastWorkspace);
  const [token, setToken] = useState("");
  const [failure, setFailure] = useState<unknown>(lastRefusal);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    setFailure(undefined);
    const [name, pasted] = [workspace.trim().toLowerCase(), token.trim()];
    (pasted === "" && hasProvider ? signInAtProvider(name) : signInWithToken(name, pasted)).catch(setFailure);
  }

  return (
    <form onSubmit={submit}>
      <h1>Sign in to Rookery</h1>
      <label>
        Workspace
        <input
          required
          autocapitalize="none"
          autocomplete="username"
          value={workspace}
          onInput={(event) => setWorkspace(event.currentTarget.value)}
        />
      </label>
      <label>
        {hasProvider ? "Token (optional)" : "Token"}
        <input
          type="password"
          required={!hasProvider}
          autocomplete="current-password"
          aria-describedby="token-hint"
          value={token}
          onInput={(event) => setToken(event.currentTarget.value)}
        />
      </label>
      <p id="token-hint">
        {hasProvider && "Leave it empty to use your team's sign-in. "}
        <code>rookery token create</code> makes one. It stays in this browser until you sign out.
      </p>
      {failure !== undefined && (
        <p role="alert">{isUnauthorized(failure) ? failure.problem : messageOf(failure)}</p>
      )}
      <button type="submit" class="button primary">
        Sign in
      </button>
    </form>
  );
}
