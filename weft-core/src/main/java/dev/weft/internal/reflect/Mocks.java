package dev.weft.internal.reflect;

import java.lang.StackWalker.StackFrame;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Predicate;

/**
 * Detects Mockito's inline mocks and spies. They are instances of the real class, whose methods Mockito has edited in
 * place, so nothing about the receiver shows that a call is passing through an {@code Answer}.
 */
public final class Mocks {
    private static final ClassLoader LOADER = Mocks.class.getClassLoader();

    /** A constant, so that the JIT removes every test for a mock from a program that has no Mockito. */
    public static final boolean POSSIBLE = LOADER != null && LOADER.getResource("org/mockito/Mockito.class") != null;

    private Mocks() {}

    /** Whether an object is a mock or a spy; or, for a class, whether this thread has mocked its static methods. */
    public static boolean isMock(Object candidate) {
        // Asking Mockito would start it, which attaches an agent. Until it has loaded this package, there is no mock.
        if (LOADER.getDefinedPackage("org.mockito.mock") == null) {
            return false;
        }
        try {
            return (Boolean) Api.IS_MOCK.invoke(Api.DETAILS.invoke(null, candidate));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot ask Mockito whether an object is a mock", e);
        }
    }

    /**
     * Whether the user's own code, which can only be an {@code Answer}, has called the real method that is now starting.
     * If it is Mockito alone, the result passes through untouched.
     *
     * @param owner the class that declares the method
     * @param isWoven accepts the frames of woven code, the first of which made the call
     */
    public static boolean isUnderAnswer(Class<?> owner, Predicate<StackFrame> isWoven) {
        List<StackFrame> between = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.dropWhile(frame -> frame.getDeclaringClass() != owner)
                        .takeWhile(isWoven.negate())
                        .toList());
        // The method itself is there twice: as it was called, and as Mockito has called it again.
        return between.stream().anyMatch(frame -> !isMockitos(frame) && !isSameMethod(frame, between.get(0)));
    }

    private static boolean isMockitos(StackFrame frame) {
        return frame.getClassName().startsWith("org.mockito.")
                || frame.getClassName().startsWith("java.lang.invoke.");
    }

    /** A bridge that leads to the method counts as the method. */
    private static boolean isSameMethod(StackFrame frame, StackFrame method) {
        return frame.getMethodName().equals(method.getMethodName())
                && method.getDeclaringClass().isAssignableFrom(frame.getDeclaringClass());
    }

    private static final class Api {
        static final Method DETAILS = find("org.mockito.Mockito", "mockingDetails", Object.class);
        static final Method IS_MOCK = find("org.mockito.MockingDetails", "isMock");

        private static Method find(String type, String name, Class<?>... parameters) {
            try {
                return Class.forName(type, false, LOADER).getMethod(name, parameters);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("This Mockito has no " + type + "." + name, e);
            }
        }
    }
}
