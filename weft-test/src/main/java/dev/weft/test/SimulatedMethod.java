package dev.weft.test;

import dev.weft.Scope;
import dev.weft.Suspends;
import dev.weft.runtime.Frame;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.opentest4j.TestAbortedException;

/**
 * One seed of a {@link CoroutineTest}. JUnit would call the method by reflection, under which it could not suspend; so this
 * calls the twin that the compiler moved its body to, which takes the strand as an argument.
 */
final class SimulatedMethod implements TestTemplateInvocationContext, InvocationInterceptor, ParameterResolver {
    /** Says how to see a failure again, wherever the failure is printed. */
    private static final class Replay extends Exception {
        private static final long serialVersionUID = 1;

        Replay(long seed) {
            super(
                    "Seed " + seed + " fails; replay it with -D" + SeedProvider.PROPERTY + "=" + seed,
                    null,
                    false,
                    false);
        }
    }

    private final Simulation.Options options;
    private final long seed;
    private final AtomicBoolean failed;

    SimulatedMethod(Simulation.Options options, long seed, AtomicBoolean failed) {
        this.options = options;
        this.seed = seed;
        this.failed = failed;
    }

    @Override
    public String getDisplayName(int index) {
        return "seed " + seed;
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
        return List.of(this);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Scope.class
                && parameter.getDeclaringExecutable().equals(context.getRequiredTestMethod());
    }

    /** The scope does not exist yet. */
    @Override
    public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return null;
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        invocation.skip();
        Method method = call.getExecutable();
        MethodHandle target = target(method).bindTo(call.getTarget().orElseThrow());
        try {
            options.run(seed, scope -> invoke(target, arguments(call, scope)), method.getDeclaringClass());
        } catch (TestAbortedException assumption) {
            throw assumption;
        } catch (Throwable failure) {
            failed.set(true);
            failure.addSuppressed(new Replay(seed));
            throw failure;
        }
    }

    /** Takes the receiver, the method's own parameters, a strand and a null frame. */
    private static MethodHandle target(Method method) throws IllegalAccessException {
        Class<?>[] parameters = Arrays.copyOf(method.getParameterTypes(), method.getParameterCount() + 2);
        parameters[parameters.length - 2] = Strand.class;
        parameters[parameters.length - 1] = Frame.class;
        try {
            return handle(method.getDeclaringClass().getDeclaredMethod(method.getName(), parameters));
        } catch (NoSuchMethodException plain) {
            if (method.isAnnotationPresent(Suspends.class)) {
                throw new IllegalStateException(
                        method + " was compiled without weft-compiler, so it cannot suspend. Add"
                                + " weft-compiler to the annotation processor path of the tests");
            }
            return MethodHandles.dropArguments(
                    handle(method), method.getParameterCount() + 1, Strand.class, Frame.class);
        }
    }

    private static MethodHandle handle(Method method) throws IllegalAccessException {
        method.setAccessible(true);
        return MethodHandles.lookup().unreflect(method).asFixedArity();
    }

    private static List<@Nullable Object> arguments(ReflectiveInvocationContext<Method> call, Scope scope) {
        List<@Nullable Object> arguments = new ArrayList<>(call.getArguments());
        Class<?>[] types = call.getExecutable().getParameterTypes();
        for (int i = 0; i < types.length; i++) {
            if (types[i] == Scope.class) {
                arguments.set(i, scope);
            }
        }
        return arguments;
    }

    @Suspends
    @Frameless
    private static void invoke(MethodHandle target, List<@Nullable Object> arguments) throws Throwable {
        arguments.add(Strand.current());
        arguments.add(null);
        MethodHandle spread = target.asSpreader(Object[].class, arguments.size());
        spread.invoke(arguments.toArray());
    }
}
