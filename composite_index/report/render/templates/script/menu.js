// The links to the page's own sections.

// A notebook shows the page in a frame with no address, where such a link would load the notebook itself.
const hasAddress = location.protocol !== "about:";

if (!hasAddress) {
  document.addEventListener("click", event => {
    const link = event.target.closest("a[href^='#']");
    if (!link) return;
    event.preventDefault();
    document.getElementById(link.getAttribute("href").slice(1))?.scrollIntoView();
  });
}
