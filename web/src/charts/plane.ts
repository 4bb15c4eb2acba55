import { largest } from "../lib/collections";

export interface Point {
  x: number;
  y: number;
}

/** Centres points in a box, at one scale for both axes so that distances keep their meaning. */
export function fitted<T extends Point>(points: T[], width: number, height: number, margin: number): T[] {
  const extent = (axis: keyof Point) => {
    const [most, least] = [largest(points.map((point) => point[axis])), -largest(points.map((point) => -point[axis]))];
    return { middle: (most + least) / 2, length: most - least };
  };
  const [x, y] = [extent("x"), extent("y")];
  const scale = 1 / (Math.max(x.length / (width - 2 * margin), y.length / (height - 2 * margin)) || 1);
  return points.map((point) => ({
    ...point,
    x: width / 2 + scale * (point.x - x.middle),
    y: height / 2 - scale * (point.y - y.middle),
  }));
}

/** A point is inside if a ray from it crosses the outline an odd number of times. */
export function encloses(outline: Point[], { x, y }: Point): boolean {
  const crossings = outline.filter((from, index) => {
    const to = outline.at(index - 1) ?? from;
    return from.y > y !== to.y > y && x < from.x + ((to.x - from.x) * (y - from.y)) / (to.y - from.y);
  });
  return crossings.length % 2 === 1;
}

export function nearest<T extends Point>(points: T[], to: Point, within: number): T | undefined {
  let found: T | undefined;
  for (const point of points) {
    const distance = Math.hypot(point.x - to.x, point.y - to.y);
    if (distance <= within) [found, within] = [point, distance];
  }
  return found;
}
