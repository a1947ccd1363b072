package dev.weft.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.weft.compiler.weave.Weaver;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Real libraries give the same results once every method that can be a state machine suspends at each call. */
class LibrariesTest {
    static Stream<Arguments> libraries() {
        return Stream.of(Arguments.of(Gson.class, "GsonWorkload"), Arguments.of(StringUtils.class, "LangWorkload"));
    }

    @ParameterizedTest
    @MethodSource("libraries")
    void stressChangesNoResult(Class<?> member, String workload) throws Exception {
        Program original = Program.jarOf(member);
        Program stressed = original.stressed();
        Program caller =
                Javac.plain(List.of(Subject.read(Subject.RESOURCES.resolve("workloads/" + workload + ".java"))));

        ClassLoader loader = stressed.load();
        for (String name : stressed.classes().keySet()) {
            Class.forName(name.replace('/', '.'), true, loader); // verifies it
        }
        List<String> expected = original.plus(caller).run(workload).lines().toList();
        List<String> actual = stressed.plus(caller).run(workload).lines().toList();

        assertThat(expected).hasSizeGreaterThan(300).hasSameSizeAs(actual);
        for (int line = 0; line < expected.size(); line++) {
            assertThat(actual.get(line)).isEqualTo(expected.get(line));
        }
    }

    @ParameterizedTest
    @MethodSource("libraries")
    void stressRewritesHundredsOfMethods(Class<?> member, String workload) throws IOException {
        Program original = Program.jarOf(member);
        Weaver weaver = Weaver.stress(original.resolver(), original.classes().keySet());

        assertThat(original.classes().values().stream()
                        .flatMap(bytes -> weaver.weave(bytes).methods().stream())
                        .filter(method ->
                                method.skipped() == null && !method.points().isEmpty()))
                .hasSizeGreaterThan(300);
    }

    @ParameterizedTest
    @MethodSource("libraries")
    void ordinaryWeavingLeavesEveryClassAlone(Class<?> member, String workload) throws IOException {
        Program original = Program.jarOf(member);
        Map<String, byte[]> woven = original.woven().classes();

        original.classes()
                .forEach((name, bytes) -> assertThat(woven.get(name)).as(name).isEqualTo(bytes));
    }
}
