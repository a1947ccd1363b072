/**
 * Suspending versions of the JDK's methods that take a function. The compiler redirects a call here when its function
 * suspends. The package is exported for that reason alone, and is not API: do not call it from source.
 *
 * <p>Each public method has the name and the parameters of the JDK method that it stands for, with the receiver first,
 * a {@link dev.weft.runtime.jdk.Pipeline} for each stream, and an {@link dev.weft.runtime.jdk.ObjectLambda} or a {@link
 * dev.weft.runtime.jdk.PrimitiveLambda} for each function. The compiler finds it by that rule. Its contract is that of
 * the JDK's method. The other public members serve the loops that the compiler writes for a {@code forEach} or a pipeline.
 */
@NullMarked
package dev.weft.runtime.jdk;

import org.jspecify.annotations.NullMarked;
