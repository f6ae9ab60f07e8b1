package dev.artrun.runner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** Which of the tests that JUnit finds a job wants. src/execute/runner/wire/junit-job.ts says what its lists mean. */
public final class Selection {
  /** In the order of their numbers in a frame. */
  public enum Role { WANTED, UNSELECTED, PAST, SEARCHED }

  private static final String[] NONE = {};
  /** The list is long, so the host sends it to a VM once. */
  private static final Set<String> CLASSES_WITH_UNITS = new HashSet<>();

  private final NameList only;
  private final NameList leftOut;
  private final NameList replay;
  private final Patterns filters;
  private final Patterns excludes;
  private final Set<String> past;
  private final Set<String> never;
  private final NavigableSet<String> again;
  /** Null if the job has no others' classes to leave alone. */
  private final Set<String> ownClasses;
  private final Set<String> foreignTests = new HashSet<>();
  private final Set<String> handBuilt = new HashSet<>();
  private boolean isSearching;

  public Selection(Job job) {
    only = job.has("open") ? null : new NameList(job.list("only"), job.list("unseen"), job.text("memberPrefix"));
    leftOut = new NameList(job.list("leftOut"), NONE, job.text("memberPrefix"));
    replay = new NameList(job.list("replay"), NONE, null);
    filters = new Patterns(job.list("filters"), job.text("memberPrefix"));
    excludes = new Patterns(job.list("excludes"), job.text("memberPrefix"));
    again = new TreeSet<>(Arrays.asList(job.list("again")));
    never = new HashSet<>(Arrays.asList(job.list("never")));
    past = new HashSet<>(Arrays.asList(job.list("skip")));
    past.removeAll(again);
    ownClasses = job.has("ownClasses") ? new HashSet<>(Arrays.asList(job.list("ownClasses"))) : null;
  }

  /** For every job, even one that comes to nothing. */
  static void noteClassesWithUnits(Job job) {
    if (job.has("classesWithUnits")) CLASSES_WITH_UNITS.addAll(Arrays.asList(job.list("classesWithUnits")));
  }

  /**
   * Notes the class whose suite holds a test. If that is the test's own class, and it runs as another unit, the test
   * is left to that unit. A test that was put elsewhere was built by hand, perhaps with other arguments, and stays.
   */
  public void noteEnclosingClass(TestName test, String className) {
    if (!className.equals(test.className)) handBuilt.add(test.className + "#" + test.method);
    if (ownClasses == null || ownClasses.contains(className) || !className.equals(test.className)) return;
    if (CLASSES_WITH_UNITS.contains(className) || CLASSES_WITH_UNITS.contains(className + "#" + test.method)) {
      foreignTests.add(test.key);
    }
  }

  boolean isHandBuilt(TestName test) {
    return !handBuilt.isEmpty() && handBuilt.contains(test.className + "#" + test.method);
  }

  public Role roleOf(TestName node) {
    if (again.contains(node.key)) return Role.WANTED;
    if (past.contains(node.key)) return Role.PAST;
    if (isRuledOut(node)) return Role.UNSELECTED;
    boolean isSelected = (only == null || only.find(node) != null) && (filters.isEmpty() || filters.match(node));
    // What lies on the way to a name counts too, since its failure would keep that test from starting.
    if (isSelected || only != null && only.leadsBelow(node)) return Role.WANTED;
    return !filters.isEmpty() && (node.kinds & TestName.CONTAINER) != 0 ? Role.SEARCHED : Role.UNSELECTED;
  }

  private boolean isRuledOut(TestName node) {
    return foreignTests.contains(node.key) || leftOut.find(node) != null || excludes.match(node);
  }

  public boolean isWanted(TestName node) {
    return roleOf(node) == Role.WANTED;
  }

  String pickerOf(TestName node) {
    return only == null ? null : only.find(node);
  }

  /** Whether it ended a VM before, or lies in what did. */
  public boolean isBarred(TestName node) {
    for (TestName each = node; !never.isEmpty() && each != null; each = each.parent) {
      if (never.contains(each.key)) return true;
    }
    return false;
  }

  public void bar(String key) {
    never.add(key);
  }

  public List<String> barredKeys() {
    return new ArrayList<>(never);
  }

  public boolean isPast(String key) {
    return past.contains(key) || never.contains(key);
  }

  /** The keys of all that has had an outcome or ended a VM. */
  public NavigableSet<String> knownKeys() {
    NavigableSet<String> known = new TreeSet<>(past);
    known.addAll(never);
    known.addAll(again);
    return known;
  }

  /** The keys to be retried that begin with this one, as a unique id begins with its parent's. */
  public Set<String> retriesBelow(String key) {
    return again.subSet(key + "/", key + "0");
  }

  /**
   * For each of the nodes that JUnit announces, in its order, whether it has to run for its own sake. One that
   * {@code mayGrow} can bring forth tests that were not announced, so it also runs if a wanted one may be among them.
   */
  public boolean[] choose(List<TestName> nodes, boolean[] mayGrow) {
    isSearching |= isAnyUnplaced(nodes);
    boolean fitsNothing = !filters.isEmpty();
    for (TestName node : nodes) fitsNothing = fitsNothing && !filters.match(node);
    boolean[] chosen = new boolean[nodes.size()];
    boolean wantedOneFollows = false;
    for (int index = chosen.length - 1; index >= 0; index--) {
      TestName node = nodes.get(index);
      if (isBarred(node)) continue;
      boolean isSearched = isSearching || fitsNothing && (node.kinds & TestName.CONTAINER) != 0;
      boolean mayHoldOne = isSearched && mayGrow[index] && !isRuledOut(node);
      boolean isNeeded = isWanted(node) || mayHoldOne || !retriesBelow(node.key).isEmpty();
      wantedOneFollows |= isNeeded;
      chosen[index] = isNeeded || wantedOneFollows && replay.find(node) != null;
    }
    return chosen;
  }

  /** Whether tests that nobody has announced are wanted. */
  boolean isOpen() {
    return only == null && filters.isEmpty();
  }

  /** A repetition may fail for what the earlier ones left, so its retry has to follow them. */
  void noteRepetitions() {
    isSearching = !again.isEmpty();
  }

  /** Whether a test that was not announced has to run. On the way to a wanted one, they all do, as they did before. */
  boolean choosesLate(TestName test) {
    return !isBarred(test) && (isWanted(test) || isSearching && !isRuledOut(test));
  }

  /** Whether the job asks for a name or a key that nothing announced leads to. */
  private boolean isAnyUnplaced(List<TestName> nodes) {
    if (only == null && again.isEmpty()) return false;
    Set<String> unplaced = new HashSet<>(again);
    if (only != null) for (String name : only.given()) unplaced.add(name);
    for (TestName node : nodes) {
      for (TestName each = node; each != null; each = each.parent) unplaced.remove(each.key);
      for (String key : retriesBelow(node.key)) unplaced.remove(key);
      unplaced.remove(pickerOf(node));
    }
    return !unplaced.isEmpty();
  }
}
