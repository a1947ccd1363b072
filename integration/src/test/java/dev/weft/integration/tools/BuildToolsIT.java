package dev.weft.integration.tools;

import static dev.weft.integration.tools.Installation.REPOSITORY;
import static dev.weft.integration.tools.Installation.ROOT;
import static dev.weft.integration.tools.Installation.maven;
import static dev.weft.integration.tools.Workspace.path;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses Weft from outside: a copy of the sources is installed, and projects are built as the manual says. */
class BuildToolsIT {
    private static final Path CORE = REPOSITORY.resolve("dev/weft/weft-core/0.1.0/weft-core-0.1.0.jar");
    private static final Path COMPILER = REPOSITORY.resolve("dev/weft/weft-compiler/0.1.0/weft-compiler-0.1.0.jar");
    private static final String NUMBERS = "src/main/java/lib/Numbers.java";
    private static final String APP = "src/main/java/app/App.java";
    private static final String PLAIN_NUMBERS =
            Samples.NUMBERS.replace("@Suspends", "").replace("out.yield(n)", "System.out.println(-n)");

    private static Path checkout;
    private Workspace work;

    @BeforeAll
    static void install(@TempDir Path temporary) throws Exception {
        var copy = new Workspace(temporary);
        checkout = copy.resolve("");
        Installation.install("weft-durable", copy);
    }

    @BeforeEach
    void setUp(@TempDir Path temporary) throws IOException {
        work = new Workspace(temporary);
    }

    @Test
    void mavenBuildsTwoModulesAndRebuildsThem() throws Exception {
        work.write("pom.xml", pom("all", """
                <packaging>pom</packaging>
                <modules><module>lib</module><module>app</module></modules>"""));
        work.write("lib/pom.xml", pom("lib", snippet("xml")));
        work.write("app/pom.xml", pom("app", snippet("xml").replace("<dependencies>", """
                <dependencies>
                <dependency><groupId>demo</groupId><artifactId>lib</artifactId><version>1</version></dependency>""")));
        work.write("app/" + APP, Samples.APP);
        String classes = path("app/target/classes", "lib/target/classes");

        // The caller's source stays the same, but its class must follow the callee's mark.
        work.write("lib/" + NUMBERS, PLAIN_NUMBERS);
        maven(work, "compile");
        assertThat(run(classes)).isEqualTo("-1\n-2\n-3\n");

        work.write("lib/" + NUMBERS, Samples.NUMBERS);
        maven(work, "compile");
        assertThat(run(classes)).isEqualTo(Samples.COUNTED);

        work.write("app/" + APP, Samples.APP.replace("upTo(3", "upTo(2"));
        maven(work, "compile");
        assertThat(run(classes)).isEqualTo("1\n2\n");
    }

    @Test
    void gradleStaysIncrementalAndCachesWovenClasses() throws Exception {
        work.write("settings.gradle", "buildCache { local { directory = file('cache') } }");
        work.write("build.gradle", """
                plugins { id("java") }
                repositories { maven { url = uri("%s") } }
                tasks.compileJava { options.compilerArgs += ["-Xlint:all", "-Werror"] }
                """.formatted(REPOSITORY.toUri()) + snippet("groovy"));
        work.write(APP, Samples.APP);
        work.write("src/main/java/Bystander.java", "class Bystander {}");
        String classes = "build/classes/java/main";

        work.write(NUMBERS, PLAIN_NUMBERS);
        gradle("classes");
        assertThat(run(classes)).isEqualTo("-1\n-2\n-3\n");

        work.write(NUMBERS, Samples.NUMBERS);
        assertThat(gradle("classes")).contains("Incremental compilation of 2 classes");
        assertThat(run(classes)).isEqualTo(Samples.COUNTED);

        assertThat(gradle("clean", "classes")).contains(":compileJava FROM-CACHE");
        assertThat(run(classes)).isEqualTo(Samples.COUNTED);
    }

    @Test
    void theCompilersJarStandsAloneAndHidesItsLibraries() throws Exception {
        assertThat(Workspace.tool("jar", "tf", COMPILER).output().lines().filter(name -> name.endsWith(".class")))
                .isNotEmpty()
                .allMatch(name -> name.startsWith("dev/weft/compiler/"));
        String pom = Files.readString(COMPILER.resolveSibling("weft-compiler-0.1.0.pom"));
        assertThat(pom).doesNotContainPattern("<dependency>\\s*<groupId>(org.ow2.asm|info.picocli)");

        work.write("module-info.java", "module demo { requires dev.weft; }");
        work.write(APP, Samples.APP);
        work.write(NUMBERS, Samples.NUMBERS);
        work.javac("-p", CORE, "--processor-module-path", COMPILER, "-d", "out", "module-info.java", APP, NUMBERS)
                .output();
        assertThat(work.java("-p", path(CORE, "out"), "-m", "demo/app.App").output())
                .isEqualTo(Samples.COUNTED);
    }

    @Test
    void theScriptBuildsOnceForEachChangeEvenWhenTwoStartTogether() throws Exception {
        work.write("Hello.java", """
                public class Hello {
                    public static void main(String[] args) {
                        var words = dev.weft.Generator.of(out -> out.yield(System.getProperty("word") + " \u4e16\u754c"));
                        System.out.println(words.next());
                        System.exit(3);
                    }
                }
                """);
        Files.createSymbolicLink(work.resolve("link"), checkout.resolve("weft"));

        var other = CompletableFuture.supplyAsync(this::hello);
        for (Outcome first : List.of(hello(), other.get())) {
            assertThat(first.status()).as(first.err()).isEqualTo(3);
            assertThat(first.out()).isEqualTo("hello \u4e16\u754c\n");
        }
        assertThat(hello().err()).isEmpty();

        Files.writeString(checkout.resolve("weft-compiler/src/main/java/Broken.java"), "class Broken {");
        assertThat(hello().refusal()).contains("weft: building", "Broken.java", "weft: the build failed");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aShadedJarWorksWithItsPackagesRelocated(boolean weftToo) throws Exception {
        String relocation = "<relocation><pattern>%s.</pattern><shadedPattern>%s.</shadedPattern></relocation>";
        packageShop(relocation.formatted("shop", "moved.store")
                + (weftToo ? relocation.formatted("dev.weft", "moved.weft") : ""));

        assertShopRuns("target/shop-1.jar", "moved.store.Main");
    }

    @Test
    void proGuardShrinksOptimisesAndRenamesUnderTheShippedRules() throws Exception {
        packageShop("");
        maven(
                work,
                "dependency:build-classpath",
                "-f",
                work.write("tool/pom.xml", pom("tool", """
                <dependencies><dependency>
                <groupId>com.guardsquare</groupId><artifactId>proguard-base</artifactId><version>7.8.0</version>
                </dependency></dependencies>""")).toString(),
                "-Dmdep.outputFile=classpath");
        // Not every JDK has jmods, so the classes that Weft uses are taken from the running image.
        try (var jdk = new ZipOutputStream(Files.newOutputStream(work.resolve("jdk.jar")));
                var paths = Files.walk(
                        FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules"))) {
            jdk.setLevel(0);
            for (Path file : paths.filter(each -> each.toString()
                            .matches("/modules/[^/]+/(javax?|jdk/jfr|jdk/internal/event|org)/.*\\.class"))
                    .toList()) {
                jdk.putNextEntry(
                        new ZipEntry(file.subpath(2, file.getNameCount()).toString()));
                Files.copy(file, jdk);
            }
        }
        work.write(
                "shop.pro",
                """
                -injars target/shop-1.jar
                -outjars small.jar
                -libraryjars jdk.jar
                -keep class shop.Main { public static void main(java.lang.String[]); }
                -dontnote
                """
                        + snippet("proguard")
                                .replace("app.jar", "target/shop-1.jar")
                                .replace("com.example.Order", "shop.stock.Item"));

        work.java("-cp", Files.readString(work.resolve("tool/classpath")), "proguard.ProGuard", "@shop.pro")
                .output();

        assertThat(Workspace.tool("jar", "tf", work.resolve("small.jar")).output())
                .doesNotContain("PlainShelf");
        assertShopRuns("small.jar", "shop.Main");
    }

    /** Builds the program in {@code resources/packaged} into one jar with Weft. */
    private void packageShop(String relocations) throws Exception {
        work.write(
                "pom.xml",
                pom(
                        "shop",
                        snippet("xml")
                                .replace("weft-core", "weft-durable")
                                .replace("</configuration>", """
                </configuration>
                <executions><execution>
                  <id>plain</id><phase>process-classes</phase><goals><goal>compile</goal></goals>
                  <configuration>
                    <compileSourceRoots><root>src/plain</root></compileSourceRoots>
                    <compilerArgs><arg>-Xplugin:Weft off</arg></compilerArgs>
                  </configuration>
                </execution></executions>""")
                                .replace("</plugins>", """
                <plugin>
                  <artifactId>maven-shade-plugin</artifactId><version>3.6.2</version>
                  <executions><execution><goals><goal>shade</goal></goals></execution></executions>
                  <configuration><relocations>%s</relocations></configuration>
                </plugin></plugins>""".formatted(relocations))));
        Path sources = Path.of("src/test/resources/packaged");
        try (var paths = Files.walk(sources)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                work.write("src/main/java/" + sources.relativize(file), Files.readString(file));
            }
        }
        work.write(
                "src/plain/shop/stock/PlainShelf.java",
                Files.readString(sources.resolve("shop/stock/PlainShelf.java")));
        maven(work, "package");
    }

    /** The second JVM has only the listing by which to find the stored method. */
    private void assertShopRuns(String jar, String main) throws Exception {
        List<String> printed = work.java("-cp", jar, main).output().lines().toList();

        assertThat(printed).hasSize(4).startsWith("[tea, jam, held, label]", "refused", "task");
        assertThat(work.java("-cp", jar, main, printed.get(3)).output()).isEqualTo("teapot\n");
    }

    private Outcome hello() {
        try {
            var environment = Map.of("JAVA_OPTS", "-Xmx200m -Dword=hello", "LC_ALL", "C");
            return work.run(environment, work.resolve("link"), "run", "Hello.java");
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private String run(String classes) throws Exception {
        return work.java("-cp", path(classes, CORE), "app.App").output();
    }

    private String gradle(String... tasks) throws Exception {
        var command = new ArrayList<Object>(List.of("gradle", "--no-daemon", "--offline", "--build-cache", "--info"));
        command.addAll(List.of("--gradle-user-home", REPOSITORY.resolveSibling("gradle-home")));
        command.addAll(List.of(tasks));
        return work.run(Map.of(), command.toArray()).output();
    }

    private static String pom(String name, String body) {
        return """
                <project>
                <modelVersion>4.0.0</modelVersion>
                <groupId>demo</groupId><artifactId>%s</artifactId><version>1</version>
                <properties><maven.compiler.release>17</maven.compiler.release></properties>
                %s
                </project>
                """.formatted(name, body);
    }

    /** The first block in this language on the manual's page. */
    private static String snippet(String language) throws IOException {
        String page = Files.readString(ROOT.resolve("docs/build-tools.md"));
        int start = page.indexOf("```" + language) + 3 + language.length();
        return page.substring(start, page.indexOf("```", start));
    }
}
