// Methods that other modules copy have "copied" in their own name or in that of their class, but for `overloaded`.
// Built with Kotlin 2.2: kotlinc Inlines.kt Part.kt -module-name inlines -d inlines.jar
package demo

inline fun copiedWithDefault(times: Int = 3, action: (Int) -> Int) = action(times) + 1

@JvmName("copiedByJvmName")
inline fun renamed(action: () -> Unit) = action()

suspend inline fun copiedSuspending(next: suspend () -> Int) = next() + next()

inline fun copiedObject(crossinline action: () -> Unit) = object : Runnable {
    override fun run() = action()
}

inline fun copiedLambda(crossinline action: () -> Int): () -> Int = { action() + 1 }

inline fun overloaded(action: () -> Int) = action()

fun overloaded(number: Int) = overloaded { number }

fun plainWithDefault(times: Int = 3) = times + 1

fun plainObject() = object : Runnable {
    override fun run() = println()
}

fun plainCaller(names: List<String>): Int {
    var sum = copiedWithDefault { it * names.size }
    sum += names.filter { it.length > sum }.size
    sum += names.map { it.length * sum }.count { it % 3 == 0 }
    return sum
}

class Box(var plain: Int) {
    inline var copiedBoth: Int
        get() = plain + 1
        set(value) { plain = value - 1 }

    inline fun <reified T> copiedMember(value: Any) = value is T

    internal inline fun copiedInternal(action: () -> Int) = action()

    companion object {
        inline fun copiedInCompanion(action: () -> Int) = action()
    }
}
