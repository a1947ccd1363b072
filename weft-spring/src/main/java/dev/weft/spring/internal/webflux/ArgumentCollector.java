package dev.weft.spring.internal.webflux;

import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassWriter;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.core.MethodParameter;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerResult;

/**
 * Stands in for a handler method while Spring resolves its arguments. WebFlux has no hook between that and {@code
 * Method.invoke}, so it is given a method that only returns its arguments, described by the real method's parameters.
 */
final class ArgumentCollector extends HandlerMethod {
    private final HandlerMethod real;

    /** Takes what {@link #templateFor} made of a handler with the same method and type of bean. */
    ArgumentCollector(HandlerMethod template, HandlerMethod real) {
        super(template);
        this.real = real;
    }

    static HandlerMethod templateFor(HandlerMethod real) {
        MethodParameter[] parameters = real.getMethodParameters();
        HandlerMethod template =
                new HandlerMethod(new Object(), define(real.getMethod().getName(), parameters.length));
        System.arraycopy(parameters, 0, template.getMethodParameters(), 0, parameters.length);
        return template;
    }

    /** The arguments, if this is the result of a collector, and not of an exception handler; otherwise null. */
    static @Nullable Object @Nullable [] argumentsIn(HandlerResult result, HandlerMethod template) {
        boolean collected = result.getHandler() instanceof HandlerMethod called
                && called.getMethod().equals(template.getMethod());
        return collected ? (Object[]) result.getReturnValue() : null;
    }

    /** Defines {@code static Object[] name(Object a, Object b, …) { return new Object[] {a, b, …}; }}. */
    private static Method define(String name, int count) {
        ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        String className = ArgumentCollector.class.getName().replace('.', '/') + "Method";
        type.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, className, null, "java/lang/Object", null);
        String descriptor = MethodType.genericMethodType(count)
                .changeReturnType(Object[].class)
                .descriptorString();
        MethodVisitor code = type.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, name, descriptor, null, null);
        code.visitIntInsn(Opcodes.SIPUSH, count);
        code.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
        for (int i = 0; i < count; i++) {
            code.visitInsn(Opcodes.DUP);
            code.visitIntInsn(Opcodes.SIPUSH, i);
            code.visitVarInsn(Opcodes.ALOAD, i);
            code.visitInsn(Opcodes.AASTORE);
        }
        code.visitInsn(Opcodes.ARETURN);
        code.visitMaxs(0, 0);
        try {
            return MethodHandles.lookup()
                    .defineHiddenClass(type.toByteArray(), true)
                    .lookupClass()
                    .getDeclaredMethods()[0];
        } catch (IllegalAccessException impossible) {
            throw new AssertionError(impossible);
        }
    }

    // Spring asks these of the handler that it was given, to find the controller's binders, model and exception
    // handlers.

    @Override
    public Object getBean() {
        return real.getBean();
    }

    @Override
    public Class<?> getBeanType() {
        return real.getBeanType();
    }

    @Override
    public boolean shouldValidateArguments() {
        return real.shouldValidateArguments();
    }

    @Override
    public MethodParameter getReturnType() {
        return real.getReturnType();
    }

    @Override
    public <A extends Annotation> @Nullable A getMethodAnnotation(Class<A> type) {
        return real.getMethodAnnotation(type);
    }

    @Override
    public String toString() {
        return real.toString();
    }
}
