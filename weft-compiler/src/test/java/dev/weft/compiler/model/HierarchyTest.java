package dev.weft.compiler.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class HierarchyTest {
    private final Map<String, ClassInfo> classes = new HashMap<>();
    private final Resolver resolver = name -> Optional.ofNullable(classes.get(name));

    @Test
    void anOverrideSuspendsIfTheMethodThatItOverridesDoes() {
        declare("a/Base", "java/lang/Object", method("()V", ACC_PUBLIC, true, null));

        assertThat(firstSuspends(declare("b/Sub", "a/Base", method("()V", ACC_PUBLIC, false, null))))
                .isTrue();
        assertThat(firstSuspends(declare("b/Overload", "a/Base", method("(I)V", ACC_PUBLIC, false, null))))
                .isFalse();
    }

    @Test
    void aPackagePrivateMethodIsOverriddenOnlyInItsPackage() {
        declare("a/Base", "java/lang/Object", method("()V", 0, true, null));

        assertThat(firstSuspends(declare("a/Near", "a/Base", method("()V", 0, false, null))))
                .isTrue();
        assertThat(firstSuspends(declare("b/Far", "a/Base", method("()V", 0, false, null))))
                .isFalse();
    }

    @Test
    void aCovariantOverrideSuspendsThroughItsBridge() {
        String erased = "()Ljava/lang/Object;";
        String exact = "()Ljava/lang/String;";
        declare("a/Base", "java/lang/Object", method(erased, ACC_PUBLIC, true, null));

        assertThat(firstSuspends(declare(
                        "a/Sub",
                        "a/Base",
                        method(exact, ACC_PUBLIC, false, null),
                        method(erased, ACC_PUBLIC, false, exact))))
                .isTrue();
    }

    @Test
    void anAbsentSupertypeIsNamedUnlessItIsTolerated() {
        ClassInfo orphan = declare("a/Orphan", "a/Gone", method("()V", ACC_PUBLIC, false, null));

        assertThatThrownBy(() -> firstSuspends(orphan)).hasMessageContainingAll("a.Orphan", "a.Gone is missing");
        assertThat(new Hierarchy(resolver.toleratingAbsent(), orphan).declarations("a/Orphan", "m", "()V"))
                .hasSize(1);
    }

    private boolean firstSuspends(ClassInfo type) {
        return new Hierarchy(resolver, type)
                .suspends(new Hierarchy.Declaration(type, type.methods().get(0)));
    }

    private ClassInfo declare(String name, String superName, MethodInfo... methods) {
        var type = new ClassInfo(name, superName, List.of(), false, true, false, ClassInfo.NOT_WOVEN, List.of(methods));
        classes.put(name, type);
        return type;
    }

    private static MethodInfo method(String descriptor, int access, boolean marked, String bridgeTarget) {
        return new MethodInfo("m", descriptor, access, marked, false, bridgeTarget);
    }
}
