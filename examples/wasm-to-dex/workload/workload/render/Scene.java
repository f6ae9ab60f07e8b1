package workload.render;

import java.util.List;

/** A ray tracer that draws in characters. It keeps to operations that IEEE 754 fixes to the last bit. */
public final class Scene {
  private static final String SHADES = " .:-=+*#%@";
  private static final int BOUNCES = 3;

  private final Vector eye;
  private final Vector lamp;
  private final List<Shape> shapes;

  private Scene(Vector eye, Vector lamp, List<Shape> shapes) {
    this.eye = eye;
    this.lamp = lamp;
    this.shapes = shapes;
  }

  public static Scene sample() {
    List<Shape> shapes = List.of(
        new Shape.Floor(),
        new Shape.Sphere(new Vector(-1.1, 1, 4), 1, 0.1f),
        new Shape.Sphere(new Vector(1.2, 1.3, 5), 1.3, 0.6f));
    return new Scene(new Vector(0, 1.5, 0), new Vector(-4, 6, -1), shapes);
  }

  public void draw(StringBuilder out, int columns, int rows) {
    long hash = 0;
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        Vector direction = new Vector(1.3 * column / columns - 0.65, 0.35 - (double) row / rows, 1).unit();
        double light = trace(eye, direction, BOUNCES);
        out.append(SHADES.charAt(Math.min((int) (light * SHADES.length()), SHADES.length() - 1)));
        hash = hash * 31 + Double.doubleToLongBits(light);
      }
      out.append("|\n");
    }
    // The picture alone would hide a wrong last bit.
    out.append("hash ").append(hash).append('\n');
  }

  private double trace(Vector origin, Vector direction, int bounces) {
    Shape shape = firstHit(origin, direction);
    if (shape == null) return 0;
    Vector point = origin.plus(direction.times(shape.distance(origin, direction)));
    Vector normal = shape.normal(point);
    Vector outside = point.plus(normal.times(1e-6));
    Vector toLamp = lamp.minus(point).unit();
    double lit = firstHit(outside, toLamp) == null ? Math.max(0, normal.dot(toLamp)) : 0;
    double light = shape.brightness(point) * (0.15 + 0.85 * lit);
    if (bounces == 0 || shape.shine() == 0) return light;
    Vector mirrored = direction.minus(normal.times(2 * direction.dot(normal)));
    return light + shape.shine() * trace(outside, mirrored, bounces - 1);
  }

  private Shape firstHit(Vector origin, Vector direction) {
    Shape first = null;
    double least = Shape.MISS;
    for (Shape shape : shapes) {
      double distance = shape.distance(origin, direction);
      if (distance < least) {
        least = distance;
        first = shape;
      }
    }
    return first;
  }
}
