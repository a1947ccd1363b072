package dev.weft.integration.tools;

import static dev.weft.integration.tools.Workspace.COMPILER;
import static dev.weft.integration.tools.Workspace.CORE;
import static dev.weft.integration.tools.Workspace.downloaded;
import static dev.weft.integration.tools.Workspace.path;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OtherProcessorsTest {
    @TempDir
    Path temporary;

    /** The only annotations are Lombok's, and it claims them: javac then asks no later processor in that round. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void lombokRunsInEitherOrder(boolean weftFirst) throws Exception {
        var work = new Workspace(temporary);
        work.write("Shop.java", """
                import dev.weft.Generator;

                public class Shop {
                    @lombok.Value @lombok.Builder
                    static class Item { String name; }

                    public static void main(String[] args) {
                        Generator.<Item>of(out -> {
                            @lombok.Cleanup AutoCloseable door = () -> System.out.println("closed");
                            lombok.val item = Item.builder().name("tea").build();
                            out.yield(item);
                            out.yield(new Item(item.getName() + "pot"));
                        }).forEach(System.out::println);
                    }
                }
                """);
        Path lombok = downloaded("lombok");
        String processors = weftFirst ? path(COMPILER, lombok) : path(lombok, COMPILER);

        work.javac("-cp", path(CORE, lombok), "-processorpath", processors, "-d", "out", "Shop.java")
                .output();

        assertThat(work.java("-cp", path("out", CORE), "Shop").output())
                .isEqualTo("Shop.Item(name=tea)\nShop.Item(name=teapot)\nclosed\n");
    }

    @Test
    void whatMapStructGeneratesIsWovenToo() throws Exception {
        var work = new Workspace(temporary);
        work.write("Copier.java", """
                import dev.weft.*;

                @org.mapstruct.Mapper
                public interface Copier {
                    record From(String name) {}
                    record To(Integer name) {}

                    @Suspends To copy(From from, @org.mapstruct.Context Generator.Out<String> log);

                    @Suspends default Integer measure(String text, @org.mapstruct.Context Generator.Out<String> log) {
                        log.yield("measuring " + text);
                        return text.length();
                    }

                    static void main(String[] args) {
                        Copier copier = org.mapstruct.factory.Mappers.getMapper(Copier.class);
                        Generator.<String>of(out -> out.yield(copier.copy(new From("tea"), out).toString()))
                                .forEach(System.out::println);
                    }
                }
                """);
        String libraries = path(CORE, downloaded("mapstruct"));
        String processors = path(COMPILER, downloaded("mapstruct-processor"));

        work.javac("-cp", libraries, "-processorpath", processors, "-d", "out", "Copier.java")
                .output();

        assertThat(work.java("-cp", path("out", libraries), "Copier").output())
                .isEqualTo("measuring tea\nTo[name=3]\n");
    }
}
