package workload.render;

/** Something that a ray can hit. */
interface Shape {
  double MISS = Double.POSITIVE_INFINITY;

  /** How far a ray goes before it hits. */
  double distance(Vector origin, Vector direction);

  Vector normal(Vector point);

  /** The share of light that the surface scatters. */
  float brightness(Vector point);

  /** The share that it mirrors. */
  default float shine() {
    return 0;
  }

  final class Sphere implements Shape {
    private final Vector centre;
    private final double radius;
    private final float shine;

    Sphere(Vector centre, double radius, float shine) {
      this.centre = centre;
      this.radius = radius;
      this.shine = shine;
    }

    @Override
    public double distance(Vector origin, Vector direction) {
      Vector toCentre = centre.minus(origin);
      double along = toCentre.dot(direction);
      double square = radius * radius - toCentre.dot(toCentre) + along * along;
      return along < 0 || square < 0 ? MISS : along - Math.sqrt(square);
    }

    @Override
    public Vector normal(Vector point) {
      return point.minus(centre).unit();
    }

    @Override
    public float brightness(Vector point) {
      return 1 - shine;
    }

    @Override
    public float shine() {
      return shine;
    }
  }

  final class Floor implements Shape {
    @Override
    public double distance(Vector origin, Vector direction) {
      return direction.y < 0 ? -origin.y / direction.y : MISS;
    }

    @Override
    public Vector normal(Vector point) {
      return new Vector(0, 1, 0);
    }

    @Override
    public float brightness(Vector point) {
      return ((long) Math.floor(point.x) + (long) Math.floor(point.z)) % 2 == 0 ? 0.9f : 0.3f;
    }
  }
}
