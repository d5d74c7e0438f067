// The panel that shows the chosen place's card, with its buttons.

const CARD_PADDING = 50; // pixels, of both sides together

const dialog = byId("profile");
const closeCard = () => update({isOpen: false});

async function copyLink(event) {
  const pressed = event.currentTarget;
  try {
    await navigator.clipboard.writeText(location.href);
    pressed.textContent = "Copied";
  } catch {
    prompt("The link to this profile", location.href); // the browser keeps the clipboard to itself
  }
}

function cardTools(row) {
  const showOnMap = () => {
    closeCard();
    placeMap.goTo(row);
  };
  return element(
    "div",
    {class: "tools"},
    placeMap !== null && placeMap.shapeOf(row) !== null && button("Show on map", showOnMap),
    hasAddress && button("Copy link", copyLink),
    hasAddress && button("Print", () => print()),
    button("Close", closeCard, {class: "close"}),
  );
}

function drawProfile() {
  if (!state.isOpen || state.chosen === null) return dialog.close();
  const wasOpen = dialog.open;
  if (!wasOpen) dialog.showModal();
  dialog.replaceChildren(cardTools(state.chosen), card(state.chosen, dialog.clientWidth - CARD_PADDING));
  dialog.setAttribute("aria-label", `Profile of ${nameOf(state.chosen)}`);
  if (!wasOpen) dialog.scrollTop = 0;
  const focused = (wasOpen && dialog.querySelector("[aria-current]")) || dialog.querySelector(".close");
  focused.focus({preventScroll: true});
}

function startProfile() {
  watch(["chosen", "isOpen"], drawProfile);
  // The event comes a moment late, when another card may be open already.
  dialog.addEventListener("close", () => dialog.open || closeCard());
  dialog.addEventListener("click", event => {
    if (event.target === dialog && event.clientX < dialog.getBoundingClientRect().left) closeCard();
  });
}
