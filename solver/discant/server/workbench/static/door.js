// Giving a name. On a shared computer the next student must not find the last one's desk, so it is only kept when asked.

import { byId } from "./dom.js";

const KEPT = `discant desk ${location.pathname}`;
const earlier = JSON.parse(localStorage.getItem(KEPT));

if (earlier) {
  byId("earlier").hidden = false;
  Object.assign(byId("go-on"), { textContent: `Go on as ${earlier.name}`, href: earlier.desk });
}

byId("forget").addEventListener("click", () => {
  localStorage.removeItem(KEPT);
  byId("earlier").hidden = true;
});

byId("join").addEventListener("submit", async (event) => {
  event.preventDefault();
  const response = await fetch("join", { method: "POST", body: byId("name").value }).catch(() => null);
  if (!response?.ok) {
    byId("trouble").textContent = response ? `That did not work: ${await response.text()}.` : "Discant cannot be reached.";
    return;
  }
  const joined = await response.json();
  if (byId("remember").checked) localStorage.setItem(KEPT, JSON.stringify(joined));
  location.assign(joined.desk);
});
