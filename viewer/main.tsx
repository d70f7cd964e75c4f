import { render } from "preact";
import "./styles/index.css";
import { Failure } from "./parts/states.js";
import { SignIn, startSession } from "./session/index.js";
import { App } from "./shell/app.js";
import { applyTheme } from "./shell/theme.js";
import { signedIn, startingProject } from "./state/api.js";
import { followAddress } from "./state/route.js";

applyTheme();
const root = document.querySelector("#app") ?? document.body;
try {
  signedIn.set(await startSession());
  followAddress(await startingProject());
  render(signedIn.get() ? <App /> : <SignIn />, root);
} catch (error) {
  render(
    <main class="sign-in">
      <h1>Rookery</h1>
      <Failure error={error} retry={() => location.reload()} />
    </main>,
    root,
  );
}
