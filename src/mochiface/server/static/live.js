// The live socket. It draws frames on the canvas, passes on the rest, and reconnects by itself.
export function connect(canvas, onMessage) {
  let socket;
  const send = (message) =>
    socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
  const open = () => {
    const query = `size=${canvas.width}x${canvas.height}&color=true&paced=true`;
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/live?${query}`);
    socket.onopen = () => onMessage({ type: "open" });
    socket.onclose = () => {
      onMessage({ type: "closed" });
      setTimeout(open, 1000);
    };
    socket.onmessage = async ({ data }) => {
      if (typeof data === "string") return onMessage(JSON.parse(data));
      const picture = await createImageBitmap(data);
      // A hidden tab gets no animation frames, so it stops asking for ours.
      requestAnimationFrame(() => {
        canvas.getContext("2d").drawImage(picture, 0, 0);
        picture.close();
        send({ type: "drawn" });
      });
    };
  };
  open();
  return send;
}
