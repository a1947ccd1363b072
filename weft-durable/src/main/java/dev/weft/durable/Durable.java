package dev.weft.durable;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a {@link dev.weft.Suspends} method whose frames may be stored, and resumed on later versions of it. A frame keeps
 * the method's name, the label of the call that it is suspended in, and every variable in scope, by name and type.
 *
 * <p>A call's label is the Java label on its statement; failing that its first argument, if that is a constant string;
 * and failing that the name of the method that it calls. The compiler refuses two equal labels, and a suspending call in
 * {@code finally} or in the middle of an expression.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Durable {
    /**
     * The name that frames are stored under, unique in the program. With one, the method may be renamed or moved. The
     * default is the class's binary name, a dot, and the method's name.
     */
    String value() default "";

    /**
     * Raise this when the meaning of a stored value changes, or when calls change their order, and give {@link
     * Snapshots.Builder#migrate} the step from the version before. Code refuses frames of a later version than its own.
     */
    int version() default 1;
}
