"""`review`: a list of studies that suits any game, and a one-screen verdict drawn from them."""
