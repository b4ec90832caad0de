// Each open box is laid out by itself, so the cost follows what is open and not the size of the graph.
// Names come from a stranger's file: they reach the page only through textContent.
(() => {
  "use strict";
  const HEADER = 40, PADDING = 14, MOST_EDGES = 160, HUB_DEGREE = 9, MOST_ROWS = 100;
  const byId = (id) => document.getElementById(id);
  const canvas = byId("canvas"), scene = byId("scene");
  const bodies = new Map(JSON.parse(byId("data").textContent).map((body) => [body.name, body]));
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = "12px system-ui, sans-serif";

  // ---- The graph: who uses each node, where it is drawn, and one caller of each function.
  for (const body of bodies.values()) {
    body.nodes.forEach((node) => Object.assign(node, { body, users: [] }));
    for (const node of body.nodes) {
      for (const number of new Set([...node.inputs.map((edge) => edge[0]), ...node.controls])) {
        body.nodes[number].users.push(node);
      }
      for (const name of node.calls) bodies.get(name).caller ??= node;
    }
    (function locate(box, path) {
      box.items.forEach((item, position) => {
        if (typeof item === "number") body.nodes[item].path = [...path, position];
        else locate(item, [...path, position]);
      });
    })(body.box, []);
  }

  // ---- Items: what is drawn. A function is one item for each call, so children are made when they are opened.
  const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

  function boxItem(box, body, parent, label = box.label) {
    const note = (box.kind === "frame" ? "loop of " : "") + plural(box.size, "node");
    const make = (item) => (typeof item === "number" ? nodeItem(body.nodes[item], self) : boxItem(item, body, self));
    const self = { parent, label, note, kind: box.kind, edges: box.edges, expand: () => box.items.map(make) };
    if (box === body.box) self.holds = body;
    return self;
  }

  function nodeItem(node, parent) {
    const self = { parent, node, label: node.name.split("/").slice(-2).join("/"), note: node.op };
    if (parent.label.endsWith(self.label.split("/")[0]) && self.label.includes("/")) self.label = self.label.split("/")[1];
    const role = /^(Placeholder|argument)/.test(node.op) ? "input" : /^Var(iable|Handle)/.test(node.op) ? "variable" : "node";
    if (!node.calls.length) return Object.assign(self, { kind: role });
    const called = node.calls.map((name) => bodies.get(name));
    self.kind = /While$|^For$/.test(node.op) ? "frame" : "call";
    if (called.length > 1) {
      return Object.assign(self, { edges: [], expand: () => called.map((each) => boxItem(each.box, each, self, each.name)) });
    }
    const inside = boxItem(called[0].box, called[0], parent);
    return Object.assign(self, { holds: called[0], edges: inside.edges, expand: () => inside.expand().map((child) => Object.assign(child, { parent: self })) });
  }

  const root = boxItem(bodies.get("").box, bodies.get(""), null);
  const childrenOf = (item) => (item.children ??= item.expand());
  let selected = null;

  function setOpen(item, open) {
    item.open = open;
    for (let each = item; each; each = each.parent) each.width = undefined;
  }

  // ---- Layout.
  const shorten = (text) => (text.length > 38 ? `${text.slice(0, 16)}…${text.slice(-21)}` : text);

  function measure(item) {
    if (item.width !== undefined) return;
    const textWidth = Math.max(ruler.measureText(shorten(item.label)).width, 0.9 * ruler.measureText(shorten(item.note)).width);
    Object.assign(item, { width: textWidth + 24, height: HEADER });
    if (!item.open) return;
    const children = childrenOf(item), edges = drawnEdges(item.edges, children);
    children.forEach(measure);
    const linked = new Set(edges.flatMap(([start, end]) => [start, end]));
    const graph = new dagre.graphlib.Graph().setGraph({ nodesep: 16, ranksep: 26, edgesep: 8 });
    for (const position of linked) graph.setNode(`${position}`, { width: children[position].width, height: children[position].height });
    for (const [start, end, data] of edges) graph.setEdge(`${start}`, `${end}`, { data });
    if (linked.size) dagre.layout(graph);
    for (const position of linked) {
      const { x, y, width, height } = graph.node(`${position}`);
      Object.assign(children[position], { x: x - width / 2, y: y - height / 2 });
    }
    item.routes = graph.edges().map((edge) => graph.edge(edge));
    const size = shelve(children.filter((_, position) => !linked.has(position)), graph.graph().width ?? 0, graph.graph().height ?? 0);
    item.width = Math.max(item.width, size.width + 2 * PADDING);
    item.height = HEADER + size.height + PADDING;
    item.inset = (item.width - size.width) / 2;
  }

  // Savers, initialisers and gradients touch everything, and their edges would hide the model.
  function drawnEdges(edges, children) {
    while (edges.length) {
      const degrees = children.map(() => 0);
      for (const [start, end] of edges) degrees[start]++, degrees[end]++;
      const most = Math.max(...degrees), hub = degrees.indexOf(most);
      if (edges.length <= MOST_EDGES && (most < HUB_DEGREE || edges.length < 1.25 * children.length)) break;
      children[hub].hub = true;
      edges = edges.filter(([start, end]) => start !== hub && end !== hub);
    }
    return edges;
  }

  // Items without edges go in rows under the rest.
  function shelve(items, width, height) {
    const area = items.reduce((sum, item) => sum + (item.width + 12) * (item.height + 12), 0);
    const limit = Math.max(width, Math.sqrt(2 * area));
    let x = 0, y = height ? height + 26 : 0;
    for (const item of items) {
      if (x && x + item.width > limit) (x = 0), (y = height + 12);
      Object.assign(item, { x, y });
      width = Math.max(width, x + item.width);
      height = Math.max(height, y + item.height);
      x += item.width + 12;
    }
    return { width, height };
  }

  // ---- Drawing.
  function shape(parent, tag, attributes, text) {
    const element = parent.appendChild(document.createElementNS(canvas.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    if (text !== undefined) element.textContent = text;
    return element;
  }

  function curve([first, ...rest]) {
    const last = rest.at(-1);
    const bends = rest.slice(0, -1).map((point, k) => {
      const next = rest[k + 1], share = next === last ? 1 : 0.5;
      return `Q${point.x} ${point.y} ${point.x + (next.x - point.x) * share} ${point.y + (next.y - point.y) * share}`;
    });
    return `M${first.x} ${first.y}${bends.join("") || `L${last.x} ${last.y}`}`;
  }

  function drawContents(item, parent) {
    for (const route of item.routes) shape(parent, "path", { d: curve(route.points), class: route.data ? "edge" : "edge control" });
    for (const child of item.children) {
      const classes = ["item", child.kind, child.open && "open", child.hub && "hub", child === selected && "selected"];
      const group = shape(parent, "g", { class: classes.filter(Boolean).join(" "), transform: `translate(${child.x} ${child.y})` });
      group.item = child;
      shape(shape(group, "rect", { width: child.width, height: child.height, rx: child.expand ? 4 : 14 }), "title", {}, child.node?.name ?? child.label);
      shape(group, "text", { x: child.width / 2, y: 17 }, shorten(child.label));
      shape(group, "text", { x: child.width / 2, y: 31, class: "note" }, shorten(child.note));
      if (child.open) drawContents(child, shape(group, "g", { transform: `translate(${child.inset} ${HEADER})` }));
    }
  }

  function render() {
    measure(root);
    scene.replaceChildren();
    drawContents(root, scene);
  }

  // ---- The view.
  const view = { x: 0, y: 0, scale: 1 };
  const move = (change) => {
    Object.assign(view, change);
    scene.setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.scale})`);
  };

  // The middle of an item's top edge, in the scene.
  function anchor(item) {
    let x = item.width / 2, y = 0;
    for (let each = item; each !== root; each = each.parent) {
      x += each.x + (each.parent === root ? 0 : each.parent.inset);
      y += each.y + (each.parent === root ? 0 : HEADER);
    }
    return { x, y };
  }

  function fit(smallest = 0) {
    const { clientWidth: width, clientHeight: height } = canvas;
    const scale = Math.max(smallest, Math.min(1.2, width / (root.width + 20), height / root.height));
    move({ scale, x: (width - (root.width - 2 * root.inset) * scale) / 2, y: Math.max(20, (height - (root.height - HEADER - PADDING) * scale) / 2) });
  }

  function click(item) {
    const before = anchor(item);
    if (item.expand) setOpen(item, !item.open);
    if (item.node) select(item, item.node);
    render();
    const after = anchor(item);
    move({ x: view.x + (before.x - after.x) * view.scale, y: view.y + (before.y - after.y) * view.scale });
  }

  // The item that shows a node, opening all around it. A function stays under the call that is in view, if one is.
  function reveal(node, near) {
    let item = near;
    while (item && item.holds !== node.body) item = item.parent;
    if (!node.body.name) item = root;
    if (!item) {
      const { caller } = node.body;
      item = reveal(caller, null);
      if (caller.calls.length > 1) setOpen(item, true), (item = childrenOf(item)[caller.calls.indexOf(node.body.name)]);
    }
    for (const position of node.path ?? node.users[0].path) setOpen(item, true), (item = childrenOf(item)[position]);
    return item;
  }

  function show(node, near) {
    const item = reveal(node, near);
    select(item, node);
    render();
    const { x, y } = anchor(item), scale = Math.max(view.scale, 0.9);
    move({ scale, x: canvas.clientWidth / 2 - x * scale, y: canvas.clientHeight / 2 - (y + HEADER / 2) * scale });
  }

  // ---- The side panel.
  function write(parent, tag, text, note) {
    const element = parent.appendChild(document.createElement(tag));
    element.textContent = text;
    if (note) write(element, "small", note);
    return element;
  }

  function list(parent, rows, near) {
    for (const [node, label] of rows.slice(0, MOST_ROWS)) {
      const note = node.op === "Const" ? node.attrs.value : node.op;
      write(parent, "button", label ?? node.name, note).onclick = () => show(node, near);
    }
    if (rows.length > MOST_ROWS) write(parent, "p", `and ${(rows.length - MOST_ROWS).toLocaleString("en")} more`);
  }

  function select(item, node) {
    selected = item;
    const panel = byId("details"), { nodes } = node.body;
    panel.replaceChildren();
    write(panel, "h2", node.name);
    write(panel, "p", node.body.name ? `${node.op}, in ${node.body.name}` : node.op);
    const sections = {
      Inputs: node.inputs.map(([number, index]) => [nodes[number], `${nodes[number].name}:${index}`]),
      "Waits for": node.controls.map((number) => [nodes[number]]),
      "Used by": node.users.map((user) => [user]),
    };
    for (const [title, rows] of Object.entries(sections)) if (rows.length) write(panel, "h3", title), list(panel, rows, item);
    if (Object.keys(node.attrs).length) write(panel, "h3", "Attributes");
    for (const [name, value] of Object.entries(node.attrs)) write(panel, "div", name, value);
  }

  const everyNode = [...bodies.values()].flatMap((body) => body.nodes);
  byId("search").oninput = ({ target }) => {
    const query = target.value.trim().toLowerCase().replace(/:\d+$/, "");
    const found = everyNode.filter((node) => query && (node.name.toLowerCase().includes(query) || node.op.toLowerCase().includes(query)));
    found.sort((a, b) => (b.name.toLowerCase() === query) - (a.name.toLowerCase() === query));
    byId("matches").replaceChildren();
    if (query && !found.length) write(byId("matches"), "p", "No node matches.");
    list(byId("matches"), found.map((node) => [node]), null);
  };
  byId("search").onkeydown = ({ key }) => key === "Enter" && byId("matches").querySelector("button")?.click();

  // ---- The pointer.
  let dragged = 0;
  canvas.onpointerdown = () => (dragged = 0);
  canvas.onpointermove = ({ buttons, movementX, movementY }) => {
    if (!buttons) return;
    dragged += Math.abs(movementX) + Math.abs(movementY);
    move({ x: view.x + movementX, y: view.y + movementY });
  };
  canvas.onclick = ({ target }) => dragged < 5 && target.closest(".item") && click(target.closest(".item").item);
  canvas.onwheel = (event) => {
    event.preventDefault();
    const scale = Math.min(4, Math.max(0.01, view.scale * Math.exp(-event.deltaY / 400))), ratio = scale / view.scale;
    const bounds = canvas.getBoundingClientRect(), x = event.clientX - bounds.left, y = event.clientY - bounds.top;
    move({ scale, x: x - (x - view.x) * ratio, y: y - (y - view.y) * ratio });
  };
  byId("fit").onclick = () => fit();
  byId("fold").onclick = start;

  function start() {
    root.children = undefined;
    setOpen(root, true);
    render();
    fit(0.55);
  }
  start();
})();
