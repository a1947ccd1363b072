package dev.weft.integration.tools;

import static dev.weft.integration.tools.Installation.maven;
import static dev.weft.integration.tools.Workspace.path;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Uses weft-net from a separate Maven project that is a named module, with the dependencies that its POM brings. */
class ModulePathIT {

    /** It imports Netty's BOM, as Spring Boot does, which takes the native jars off the compiler's module path. */
    private static final String POM = """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>demo</groupId><artifactId>app</artifactId><version>1</version>
              <properties><maven.compiler.release>17</maven.compiler.release></properties>
              <dependencyManagement><dependencies>
                <dependency>
                  <groupId>io.netty</groupId><artifactId>netty-bom</artifactId><version>4.2.21.Final</version>
                  <type>pom</type><scope>import</scope>
                </dependency>
              </dependencies></dependencyManagement>
              <dependencies>
                <dependency><groupId>dev.weft</groupId><artifactId>weft-net</artifactId><version>0.1.0</version></dependency>
              </dependencies>
              <build><plugins>
                <plugin>
                  <artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version>
                  <configuration><annotationProcessorPaths>
                    <path><groupId>dev.weft</groupId><artifactId>weft-compiler</artifactId><version>0.1.0</version></path>
                  </annotationProcessorPaths></configuration>
                </plugin>
                <plugin><artifactId>maven-dependency-plugin</artifactId><version>3.11.0</version></plugin>
              </plugins></build>
            </project>
            """;

    /** Prints the shared network's transport, and then an answer that was served on each transport that works. */
    private static final String APP = """
            package app;

            import dev.weft.Weft;
            import dev.weft.net.*;

            public class App {
                public static void main(String[] args) throws Exception {
                    System.out.println(Network.shared().transport());
                    for (Transport transport : Transport.available()) {
                        try (Network network = Network.open(transport, 1)) {
                            Weft.run(scope -> {
                                HttpHandler handler = request -> Response.ok().text(request.text() + transport);
                                try (HttpServer server = HttpServer.builder().network(network).start(scope, handler);
                                        Connection client = network.connect("localhost", server.port())) {
                                    client.write("POST / HTTP/1.0\\r\\nContent-Length: 3\\r\\n\\r\\non ");
                                    var lines = client.lines().toList();
                                    System.out.println(lines.get(lines.size() - 1));
                                }
                            });
                        }
                    }
                }
            }
            """;

    @Test
    void aModuleGetsTheSameTransportsAsTheClassPath(@TempDir Path sources, @TempDir Path project) throws Exception {
        Installation.install("weft-net", new Workspace(sources));
        var work = new Workspace(project);
        work.write("pom.xml", POM);
        work.write("src/main/java/module-info.java", "module demo { requires dev.weft.net; }");
        work.write("src/main/java/app/App.java", APP);
        maven(work, "compile", "dependency:copy-dependencies", "-DoutputDirectory=lib");

        String onClassPath =
                work.java("-cp", path("target/classes", "lib/*"), "app.App").output();
        assertThat(onClassPath).endsWith("on NIO\n");
        if (OS.LINUX.isCurrentOs()) {
            assertThat(onClassPath).contains("on EPOLL\n");
        }

        // Java refuses a folder in which two jars have one module name, so this checks for that too.
        Outcome asModule = work.java(
                "--enable-native-access=io.netty.common", "-p", path("target/classes", "lib"), "-m", "demo/app.App");
        assertThat(asModule.output()).isEqualTo(onClassPath);
    }
}
