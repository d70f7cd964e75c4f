import "./sign-in.css";

/** The whole page, for when there is no session. It loads the page anew once the person has signed in. */
export function SignIn() {
  return (
    <main class="sign-in">
      <h1>Rookery is locked</h1>
      <p>
        Open the whole address that <code>rookery ui</code> printed in your terminal.
      </p>
    </main>
  );
}
