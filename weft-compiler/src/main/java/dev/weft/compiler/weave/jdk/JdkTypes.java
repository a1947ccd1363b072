package dev.weft.compiler.weave.jdk;

import dev.weft.compiler.model.ClassInfo;
import dev.weft.compiler.model.Resolver;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Facts about the JDK's own types. A resolver need not know those, so they come from the JDK that runs the compiler.
 * Nothing is initialised, and no class of the program is loaded.
 */
final class JdkTypes {
    private JdkTypes() {}

    /** Whether a call is to a method that a JDK type declares, on that type or a subtype. */
    static boolean isCallOf(String binaryName, MethodInsnNode call, ClassInfo self, Resolver resolver) {
        Class<?> declarer = find(binaryName).orElseThrow();
        return Arrays.stream(declarer.getDeclaredMethods())
                        .anyMatch(method -> method.getName().equals(call.name)
                                && Type.getMethodDescriptor(method).equals(call.desc))
                && isSubtype(call.owner, declarer, self, resolver);
    }

    private static boolean isSubtype(String type, Class<?> wanted, ClassInfo self, Resolver resolver) {
        Set<String> seen = new HashSet<>();
        Deque<String> work = new ArrayDeque<>(List.of(type));
        while (!work.isEmpty()) {
            String name = work.pop();
            Optional<Class<?>> ofJdk = find(name.replace('/', '.'));
            if (ofJdk.filter(wanted::isAssignableFrom).isPresent()) {
                return true;
            }
            if (ofJdk.isEmpty() && seen.add(name)) {
                (name.equals(self.name()) ? Optional.of(self) : resolver.find(name)).ifPresent(info -> {
                    work.addAll(info.interfaces());
                    Optional.ofNullable(info.superName()).ifPresent(work::add);
                });
            }
        }
        return false;
    }

    /** Whether this is one of the JDK's interfaces for a function that a redirected call may take. */
    static boolean isFunction(Type type) {
        String name = type.getClassName();
        return name.startsWith("java.util.function.")
                || name.equals("java.lang.Runnable")
                || (name.startsWith("java.util.stream.") && name.endsWith("MapMultiConsumer"));
    }

    /** The one abstract method of a type that {@link #isFunction} accepts. */
    static Method methodOf(Type function) {
        return Arrays.stream(find(function.getClassName()).orElseThrow().getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .findFirst()
                .orElseThrow();
    }

    private static Optional<Class<?>> find(String binaryName) {
        if (!binaryName.startsWith("java")) {
            return Optional.empty();
        }
        try {
            return Optional.of(Class.forName(binaryName, false, ClassLoader.getPlatformClassLoader()));
        } catch (ClassNotFoundException notOfThisJdk) {
            return Optional.empty();
        }
    }
}
