package dev.weft.runtime;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The compiler adds this to a suspending method once its code has moved to its twin. The method cannot be synthetic,
 * since source code calls it, but JaCoCo also passes over any method with "Generated" in an annotation's name.
 */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface GeneratedStub {}
