import { startHistory } from "./history.js";
import { $, notify, recall, remember, request } from "./page.js";
import { startPlay } from "./play.js";

$("speed").value = recall("speed", "1");
$("speed").onchange = () => remember("speed", $("speed").value);
$("close-notice").onclick = () => notify("");
$("help").onclick = () => $("keys").showModal();
$("close-keys").onclick = () => $("keys").close();
$("keys").onclose = () => $("help").blur();

try {
  const state = await request("api/state");
  document.body.dataset.mode = state.mode;
  await (state.mode === "play" ? startPlay : startHistory)(state);
} catch (error) {
  notify(error.message);
}
