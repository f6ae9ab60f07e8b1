package dev.artrun.runner;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.runner.Description;
import org.junit.runner.manipulation.Filter;

/** Names the leaves of a JUnit 4 description, and filters them by the job's selection. */
final class JUnit4Tests extends Filter {
  private static final class Leaf {
    final Description node;
    final String method;
    final String enclosingClass;

    Leaf(Description node, String method, String enclosingClass) {
      this.node = node;
      this.method = method;
      this.enclosingClass = enclosingClass;
    }
  }

  private final Class<?> root;
  private final Selection selection;
  private final JUnit4Names names = new JUnit4Names();
  /** Descriptions are equal if their display names are, so each stands for a queue of tests. */
  private final Map<Description, ArrayDeque<TestName>> unstarted = new HashMap<>();
  private final Set<TestName> chosen = new HashSet<>();
  private final Set<String> chosenMethods = new HashSet<>();
  private final int count;
  private boolean hasClassError;

  /** {@code runs} is how often tests will run, where the runner can tell. */
  JUnit4Tests(Class<?> root, Description tree, int runs, Selection selection) {
    this.root = root;
    this.selection = selection;
    List<Leaf> leaves = new ArrayList<>();
    collect(tree, tree, root.getName(), leaves);
    count = leaves.size();
    if (runs > count) selection.noteRepetitions();
    for (Leaf leaf : leaves) names.announce(classOf(leaf.node), leaf.method);
    List<TestName> tests = new ArrayList<>();
    for (Leaf leaf : leaves) {
      TestName test = names.next(classOf(leaf.node), leaf.method, givenName(leaf.node));
      tests.add(test);
      selection.noteEnclosingClass(test, leaf.enclosingClass);
      queueOf(leaf.node).add(test);
    }
    // Any runner may tell of tests that it has not announced.
    boolean[] mayGrow = new boolean[count];
    Arrays.fill(mayGrow, true);
    boolean[] choices = selection.choose(tests, mayGrow);
    for (int index = 0; index < count; index++) {
      if (!choices[index]) continue;
      chosen.add(tests.get(index));
      chosenMethods.add(tests.get(index).className + "#" + tests.get(index).method);
    }
  }

  private ArrayDeque<TestName> queueOf(Description leaf) {
    if (!isKnownTest(leaf)) unstarted.put(leaf, new ArrayDeque<TestName>());
    return unstarted.get(leaf);
  }

  static boolean isClassError(Description description) {
    return JUnit4Names.isClassError(description.getClassName(), methodNameOf(description));
  }

  /** Description.getMethodName, whose regular expression takes ART as long as all the rest of a test. */
  private static String methodNameOf(Description node) {
    String name = node.getDisplayName();
    int open = name.lastIndexOf('(');
    if (open < 0 || !name.endsWith(")")) return null;
    boolean isUsual = isClass(node) && name.startsWith(node.getClassName() + ")", open + 1);
    return isUsual ? name.substring(0, open) : node.getMethodName();
  }

  private void collect(Description node, Description parent, String enclosingClass, List<Leaf> leaves) {
    if (isClassError(node)) {
      hasClassError = true;
    } else if (node.isTest() && (methodNameOf(node) != null || node != parent && !isClass(node))) {
      leaves.add(new Leaf(node, methodOf(node, parent), enclosingClass));
    }
    String inner = node.isSuite() && isClass(node) ? node.getClassName() : enclosingClass;
    for (Description child : node.getChildren()) collect(child, node, inner, leaves);
  }

  private static boolean isClass(Description node) {
    return node.getTestClass() != null;
  }

  private static String givenName(Description leaf) {
    return methodNameOf(leaf) == null ? leaf.getDisplayName() : methodNameOf(leaf);
  }

  private String methodOf(Description leaf, Description parent) {
    return names.methodOf(isClass(leaf) ? leaf.getTestClass() : root, givenName(leaf), parent.getDisplayName());
  }

  /** The class that a test or a suite belongs to; some descriptions name none, such as Parameterized's "[0]". */
  String classOf(Description node) {
    if (isClass(node) && !node.getClassName().startsWith("junit.framework.")) return node.getClassName();
    return node.isTest() ? root.getName() : classOf(node.getChildren().get(0));
  }

  /** A runner that announces no tests may still have some. */
  boolean anyChosen() {
    return hasClassError || !chosen.isEmpty() || count == 0;
  }

  boolean allChosen() {
    return chosen.size() == count;
  }

  boolean isKnownTest(Description description) {
    return unstarted.containsKey(description);
  }

  /** The name of a test that starts now, which its runner may not have announced. */
  TestName start(Description leaf) {
    TestName test = isKnownTest(leaf) ? unstarted.get(leaf).poll() : null;
    return test != null ? test : names.next(classOf(leaf), methodOf(leaf, leaf), givenName(leaf));
  }

  /** True if the next test of this description is not to run; it then counts as gone by. */
  boolean passOver(Description leaf) {
    boolean isAnnounced = isKnownTest(leaf) && !unstarted.get(leaf).isEmpty();
    TestName next = start(leaf);
    boolean isChosen = isAnnounced ? chosen.contains(next) : selection.choosesLate(next);
    if (isChosen) queueOf(leaf).addFirst(next);
    return !isChosen;
  }

  /** The tests under a node that have not started, and now never will. */
  List<TestName> takeUnstarted(Description node) {
    List<TestName> tests = new ArrayList<>();
    TestName test = isKnownTest(node) ? unstarted.get(node).poll() : null;
    if (test != null) tests.add(test);
    for (Description child : node.getChildren()) tests.addAll(takeUnstarted(child));
    return tests;
  }

  boolean holdsFatalTest(Description node) {
    if (isKnownTest(node)) {
      for (TestName test : unstarted.get(node)) if (selection.isBarred(test)) return true;
    }
    for (Description child : node.getChildren()) if (holdsFatalTest(child)) return true;
    return false;
  }

  @Override
  public boolean shouldRun(Description node) {
    if (isKnownTest(node)) {
      for (TestName test : unstarted.get(node)) if (chosen.contains(test)) return true;
    }
    for (Description child : node.getChildren()) if (shouldRun(child)) return true;
    if (isClassError(node)) return true;
    // Some runners, such as JUnitParams, announce a method's cases but ask about the method.
    return node.isTest() && !isKnownTest(node) && chosenMethods.contains(classOf(node) + "#" + methodOf(node, node));
  }

  @Override
  public String describe() {
    return "artrun's selection";
  }
}
