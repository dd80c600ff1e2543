// Keeps an element with data-live="ADDRESS" as the server last drew it.

const RETRY_MILLISECONDS = 1500;
const connection = document.getElementById("connection");

export function follow(region) {
  let source, retry;

  function listen() {
    source?.close();
    clearTimeout(retry);
    // A browser allows six connections to a server, and hidden tabs would use them up.
    if (document.hidden) return;
    source = new EventSource(region.dataset.live);
    source.onmessage = ({ data }) => {
      const drawn = document.createElement("template");
      drawn.innerHTML = JSON.parse(data);
      update(region, drawn.content);
      connection.textContent = "";
    };
    source.addEventListener("reload", () => {
      source.close();
      location.reload();
    });
    source.addEventListener("outage", ({ data }) => (connection.textContent = JSON.parse(data)));
    // The browser's own retry gives up for good on an error page, such as a proxy's.
    source.onerror = () => {
      source.close();
      retry = setTimeout(() => {
        connection.textContent = "Reconnecting to ShopForge…";
        listen();
      }, RETRY_MILLISECONDS);
    };
  }

  document.addEventListener("visibilitychange", listen);
  listen();
}

// Changes only what differs, so that focus, pictures and animations stay as they are.
function update(shown, drawn) {
  const wanted = [...drawn.childNodes];
  wanted.forEach((node, index) => {
    const old = shown.childNodes[index];
    if (!old) shown.append(node);
    else if (old.isEqualNode(node)) return;
    else if (node.nodeType === Node.ELEMENT_NODE && old.cloneNode().isEqualNode(node.cloneNode()))
      update(old, node);
    else old.replaceWith(node);
  });
  while (shown.childNodes.length > wanted.length) shown.lastChild.remove();
}
