package dev.weft.spring.internal.tx;

import dev.weft.Source;
import dev.weft.Weft;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.util.ClassUtils;

/**
 * Finds, in a class's bytecode, the calls that start a task without Reactor's context. Nothing at run time could: an operator
 * may make such a call on any thread, and only its subscriber knows that there is a transaction.
 */
final class ContextlessCalls extends ClassVisitor {
    private static final Map<String, String> SOUGHT = Map.of(
            Type.getInternalName(Weft.class) + ".future", "Weft.future",
            Type.getInternalName(Source.class) + ".toPublisher", "Source.toPublisher");

    /** For each method of the class, those that it calls or makes a lambda of. Each is {@code owner.name(descriptor)}. */
    private final Map<String, List<String>> callees = new HashMap<>();

    private final String owner;

    private ContextlessCalls(Class<?> type) {
        super(SpringAsmInfo.ASM_VERSION);
        owner = Type.getInternalName(type);
    }

    /** Names such a call that the method makes: itself, or through lambdas and other methods of its class. Null if none. */
    static @Nullable String firstIn(Method method) {
        Class<?> type = method.getDeclaringClass();
        ContextlessCalls calls = new ContextlessCalls(type);
        try (InputStream bytes = type.getResourceAsStream(ClassUtils.getClassFileName(type))) {
            if (bytes != null) {
                new ClassReader(bytes).accept(calls, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            }
        } catch (IOException unreadable) {
            throw new UncheckedIOException("Cannot read the class file of " + type.getName(), unreadable);
        }
        return calls.search(calls.owner + "." + method.getName() + Type.getMethodDescriptor(method));
    }

    /** It removes each method that it visits, so recursion ends. */
    private @Nullable String search(String method) {
        String found = SOUGHT.get(method.substring(0, method.indexOf('(')));
        List<String> next = Objects.requireNonNullElse(callees.remove(method), List.of());
        for (int i = 0; found == null && i < next.size(); i++) {
            found = search(next.get(i));
        }
        return found;
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] exceptions) {
        List<String> called = new ArrayList<>();
        callees.put(owner + "." + name + descriptor, called);
        return new MethodVisitor(api) {
            @Override
            public void visitMethodInsn(
                    int opcode, String type, String callee, String parameters, boolean isInterface) {
                called.add(type + "." + callee + parameters);
            }

            @Override
            public void visitInvokeDynamicInsn(
                    String callee, String parameters, Handle bootstrap, Object... arguments) {
                for (Object argument : arguments) {
                    if (argument instanceof Handle body && body.getDesc().startsWith("(")) {
                        called.add(body.getOwner() + "." + body.getName() + body.getDesc());
                    }
                }
            }
        };
    }
}
