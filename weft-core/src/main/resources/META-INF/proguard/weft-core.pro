# Keep rules for programs that use Weft. R8 reads them by itself; ProGuard must be told to include them.

# Weft finds its own fields and stack frames by name.
-keep class dev.weft.** { *; }

# ProGuard does not resolve calls through method handles and variable handles, and JSpecify is optional.
-dontwarn dev.weft.**,org.jspecify.annotations.**

# A suspending method is known by its name and the names of its parameter types, and so are its overrides.
-keepclassmembers,includedescriptorclasses class * {
    @dev.weft.Suspends <methods>;
    @dev.weft.runtime.GeneratedStub <methods>;
}

# The methods that the compiler adds are linked by name at run time, or are called only through reflection.
-keepclassmembers,includedescriptorclasses class * {
    *** *$weft*(...);
    *** *(...,dev.weft.runtime.Strand,dev.weft.runtime.Frame,...);
    *** *(dev.weft.runtime.Strand,dev.weft.runtime.Frame,...);
    *** *(...,dev.weft.runtime.Strand,dev.weft.runtime.Frame);
    *** *(dev.weft.runtime.Strand,dev.weft.runtime.Frame);
}

# Annotations mark woven code and describe stored frames. Line numbers tell a method from its stub in a stack trace.
-keepattributes *Annotation*,InnerClasses,NestHost,NestMembers,LineNumberTable
