import { render } from "preact";
import "./styles/base.css";

render(
  <main>
    <h1>Rookery</h1>
  </main>,
  document.querySelector("#app") ?? document.body,
);
