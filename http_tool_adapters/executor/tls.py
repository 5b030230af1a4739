from http_tool_adapters.network import VERIFIED as VERIFIED
