<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.artrun</groupId><artifactId>artrun</artifactId><version>0</version></parent>
  <artifactId>tools</artifactId>
  <!-- The compiler's own API is not among the signatures of release 8. -->
  <properties><maven.compiler.release>11</maven.compiler.release><lint>all,-options,-deprecation</lint></properties>
  <dependencies>
    <dependency><groupId>org.ow2.asm</groupId><artifactId>asm-commons</artifactId><version>9.9.1</version></dependency>
    <dependency><groupId>org.jacoco</groupId><artifactId>org.jacoco.report</artifactId><version>0.8.16</version></dependency>
    <dependency><groupId>org.openjdk.jmh</groupId><artifactId>jmh-generator-reflection</artifactId><version>1.37</version></dependency>
  </dependencies>
  <build><plugins><plugin>
    <groupId>org.codehaus.mojo</groupId><artifactId>build-helper-maven-plugin</artifactId>
    <configuration><sources>
      <source>coverage</source><source>jmh-generator</source><source>tool-server</source><source>transform</source>
    </sources></configuration>
  </plugin></plugins></build>
</project>
