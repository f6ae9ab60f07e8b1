package dev.artrun.runner.platform;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertNull;

import dev.artrun.runner.TestName;
import org.junit.Test;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.descriptor.AbstractTestDescriptor;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.ClasspathResourceSource;
import org.junit.platform.engine.support.descriptor.EngineDescriptor;
import org.junit.platform.engine.support.descriptor.MethodSource;

public class PlatformNamesTest {
  private final PlatformNames names = new PlatformNames("p.Unit");
  private final TestDescriptor engine = new EngineDescriptor(UniqueId.forEngine("other"), "other");
  private final TestDescriptor spec = add(engine, "spec:p.T", ClassSource.from("p.T"), TestDescriptor.Type.CONTAINER);

  private static TestDescriptor add(TestDescriptor parent, String segment, TestSource source, TestDescriptor.Type type) {
    String[] parts = segment.split(":", 2);
    TestDescriptor node = new AbstractTestDescriptor(parent.getUniqueId().append(parts[0], parts[1]), "shown", source) {
      @Override
      public Type getType() {
        return type;
      }
    };
    parent.addChild(node);
    return node;
  }

  private static TestDescriptor test(TestDescriptor parent, String segment, TestSource source) {
    return add(parent, segment, source, TestDescriptor.Type.TEST);
  }

  private static TestDescriptor group(TestDescriptor parent, String segment, TestSource source) {
    return add(parent, segment, source, TestDescriptor.Type.CONTAINER);
  }

  private String namesOf(TestDescriptor... nodes) {
    names.survey(new java.util.ArrayList<>(engine.getChildren()));
    StringBuilder text = new StringBuilder();
    for (TestDescriptor node : nodes) {
      TestName name = names.find(node.getUniqueId().toString());
      text.append(text.length() > 0 ? ", " : "").append(name.className + "#" + name.method + name.indexes);
    }
    return text.toString();
  }

  @Test
  public void oneLeafNameUnderTwoContainersGivesTwoNames() {
    TestDescriptor first = test(group(spec, "context:a", null), "test:x/y: z", null);
    assertEquals("p.T#a > x/y: z, p.T#b > x/y: z", namesOf(first, test(group(spec, "context:b", null), "test:x/y: z", null)));
    assertNull(names.find(spec.getUniqueId().toString()).method);
  }

  @Test
  public void numberedRowsAreCasesOfTheirMethod() {
    MethodSource source = MethodSource.from("p.T", "adds");
    assertEquals("p.T#adds[0]", namesOf(test(group(spec, "feature:$f_0", source), "iteration:0", source)));
  }

  @Test
  public void namesakesAreNumberedAndNeverClashWithACase() {
    MethodSource source = MethodSource.from("p.T", "adds");
    TestDescriptor row = test(group(spec, "a:first", source), "row:2", source);
    assertEquals("p.T#adds[2], p.T#adds[3]", namesOf(row, test(spec, "a:second", source)));
  }

  @Test
  public void aNodeInAFileGoesByItsTitleAndBelongsToTheUnit() {
    TestSource file = ClasspathResourceSource.from("count.feature");
    assertEquals("p.Unit#shown > shown", namesOf(test(group(engine, "feature:count.feature", file), "scenario:3", file)));
  }

  @Test
  public void aNodeThatStartsAgainGetsANewNameAndKey() {
    TestDescriptor node = test(spec, "test:a", null);
    namesOf(node);
    TestName first = names.find(node.getUniqueId().toString());
    TestName second = names.repeat(new Node(node), first);
    assertEquals("a[2]", second.method + second.indexes);
    assertNotEquals(first.key, second.key);
  }
}
