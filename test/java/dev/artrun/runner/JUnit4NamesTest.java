package dev.artrun.runner;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotEquals;

import org.junit.Test;

public class JUnit4NamesTest {
  private final JUnit4Names names = new JUnit4Names();

  private String next(String method, String given) {
    TestName name = names.next("T", method, given);
    return name.method + name.indexes;
  }

  @Test
  public void namesakesThatWereAnnouncedCountFromZero() {
    for (int times = 0; times < 2; times++) names.announce("T", "a");
    assertEquals("a[0]", next("a", "a"));
    assertEquals("a[1]", next("a", "a"));
  }

  @Test
  public void aTestThatRunsAgainUnannouncedIsANewCaseWithANewKey() {
    names.announce("T", "a");
    TestName first = names.next("T", "a", "a");
    TestName second = names.next("T", "a", "a");
    assertEquals("", first.indexes);
    assertEquals("[1]", second.indexes);
    assertNotEquals(first.key, second.key);
  }

  @Test
  public void aDecoratedNameLeadsBackToItsMethod() {
    assertEquals("trim", names.methodOf(String.class, "trim[1: a(b)]", "group"));
    assertEquals("trim", names.methodOf(String.class, "[0] a, b", "trim"));
    assertEquals("opens it", names.methodOf(String.class, "opens it", "group"));
  }
}
