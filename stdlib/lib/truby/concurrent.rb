# concurrent-ruby warns on every engine that it does not know. truby, like CRuby, runs one thread at a time.
def Concurrent.on_cruby? = true
