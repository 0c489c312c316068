// An eye style as the sliders have it, one number each, and as a mode's file has it.
const CORNERS = ["top_outer", "top_inner", "bottom_inner", "bottom_outer"];
const PLAIN = ["spacing", "angle", "upper_lid", "upper_curve", "lower_lid", "lower_curve"];

export const GROUPS = {
  Eyes: { scale_x: "Width", scale_y: "Height", spacing: "Spacing", angle: "Angle" },
  Roundness: {
    top_outer: "Top outer",
    top_inner: "Top inner",
    bottom_outer: "Bottom outer",
    bottom_inner: "Bottom inner",
  },
  Lids: {
    upper_lid: "Upper lid",
    upper_curve: "Upper curve",
    lower_lid: "Lower lid",
    lower_curve: "Lower curve",
  },
  Mouth: { mouth_scale: "Size", smile: "Smile" },
};

export function toNumbers({ eyes, mouth }) {
  const { scale, radius, ...plain } = eyes ?? {};
  const [scale_x, scale_y] = Array.isArray(scale) ? scale : [scale, scale];
  const corners = CORNERS.map((corner) => [
    corner,
    typeof radius === "object" ? radius[corner] : radius,
  ]);
  return {
    ...plain,
    ...Object.fromEntries(corners),
    scale_x,
    scale_y,
    mouth_scale: mouth?.scale,
    smile: mouth?.smile,
  };
}

// Only what differs from the stock face is written, as a person would write it.
export function toFields(numbers, ranges) {
  const value = (name) => numbers[name] ?? ranges[name].usual;
  const isMoved = (name) => value(name) !== ranges[name].usual;
  const moved = (names) =>
    Object.fromEntries(names.filter(isMoved).map((name) => [name, value(name)]));
  const agree = (names) => new Set(names.map(value)).size === 1;
  const eyes = moved(PLAIN);
  const scales = ["scale_x", "scale_y"];
  if (scales.some(isMoved)) eyes.scale = agree(scales) ? value("scale_x") : scales.map(value);
  if (CORNERS.some(isMoved)) eyes.radius = agree(CORNERS) ? value(CORNERS[0]) : moved(CORNERS);
  const mouth = {
    ...(isMoved("mouth_scale") && { scale: value("mouth_scale") }),
    ...moved(["smile"]),
  };
  const orNull = (fields) => (Object.keys(fields).length ? fields : null);
  return { eyes: orNull(eyes), mouth: orNull(mouth) };
}
