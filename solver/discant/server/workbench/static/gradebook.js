// The teacher's page. It asks for the class again every few seconds.

import { byId, element, plural } from "./dom.js";

const PAUSE = 2000;
let shown = null;

function row(door, { name, secret, is_here: isHere, handed_in: handedIn }) {
  const link = (text, href) => element("a", { href, target: "_blank", "aria-label": `${text}: ${name}` }, text);
  const time = handedIn && new Date(1000 * handedIn.time).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
  const cells = [name, time || (isHere ? "writing" : "not yet"), handedIn?.errors, handedIn?.warnings, handedIn?.remark];
  const links = handedIn ? [link("Marked", `marked/${secret}`), link("MusicXML", `score/${secret}`)] : [];
  return element("tr", {}, ...cells.map((cell) => element("td", {}, String(cell ?? ""))), element("td", {}, ...links, link("Desk", `${door}desk/${secret}/`)));
}

async function refresh() {
  const response = await fetch("class").catch(() => null);
  byId("trouble").hidden = Boolean(response?.ok);
  if (!response?.ok) {
    byId("trouble").textContent = response ? await response.text() : "Discant cannot be reached.";
    return;
  }
  const text = await response.text();
  if (text === shown) return;
  const { title, folder, door, findings, hints, students } = JSON.parse((shown = text));
  byId("title").textContent = title && `· ${title}`;
  Object.assign(byId("door"), { href: door, textContent: location.origin + door });
  byId("findings").checked = findings;
  Object.assign(byId("hints"), { checked: hints, disabled: !findings });
  byId("summary").textContent = `${plural(students.length, "student")}, of whom ${students.filter((each) => each.handed_in).length} handed in`;
  byId("students").replaceChildren(...students.map((student) => row(door, student)));
  byId("folder").textContent = `What they hand in is saved in ${folder}. A desk's link lets its student go on from another computer.`;
}

for (const id of ["findings", "hints"]) {
  byId(id).addEventListener("change", async () => {
    const allowed = ["findings", "hints"].filter((each) => byId(each).checked);
    await fetch(`allow?${allowed.join("&")}`, { method: "POST" }).catch(() => null);
    shown = null;
    refresh();
  });
}
refresh();
setInterval(refresh, PAUSE);
