package dev.artrun.shims;

import io.mockk.MockKException;
import io.mockk.impl.stub.Stub;
import io.mockk.impl.stub.StubRepository;

/** Stands between MockK and the record of a mock's calls. */
public final class MockKChecks {
  private MockKChecks() {}

  public static Stub stubFor(Object repository, Object mock) {
    String obstacle = !Hooks.isMock(mock) ? null
        : BlindSpots.obstacle(mock, Subclasses.mockedBy(mock.getClass()), frame -> frame.getClassName().matches("io\\.mockk\\..*Verif.*"));
    if (obstacle != null) throw new MockKException(obstacle, null);
    return ((StubRepository) repository).stubFor(mock);
  }
}
